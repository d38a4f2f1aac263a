#include "lowdim/image/pnm.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "lowdim/error.h"

namespace lowdim {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  // The next number, of at most `digits` digits: a text bitmap needs no spaces between its bits.
  std::int64_t number(std::string_view what, std::size_t digits = 18) {
    while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == '#')) skip_separator();
    if (rest_.empty()) throw Error("truncated PNM: the file ends before its {}", what);
    const std::string_view field = rest_.substr(0, digits);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || value < 0) throw Error("damaged PNM: its {} is not a number", what);
    rest_.remove_prefix(end - field.data());
    return value;
  }

  // One white space, or a comment with the line break that ends it.
  void skip_separator() {
    const std::size_t last = rest_.starts_with('#') ? rest_.find_first_of("\r\n") : 0;
    rest_.remove_prefix(last < rest_.size() ? last + 1 : rest_.size());
  }

 private:
  static bool is_space(unsigned char letter) { return std::isspace(letter) != 0; }

  std::string_view rest_;
};

struct Header {
  bool text;
  bool bitmap;
  int channels;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t maximum = 1;

  std::int64_t row_bytes() const {
    return bitmap ? (width + 7) / 8 : width * channels * (maximum > 255 ? 2 : 1);
  }
};

Header read_header(char kind, Scanner& scanner) {
  Header header{.text = kind <= '3',
                .bitmap = kind == '1' || kind == '4',
                .channels = kind == '3' || kind == '6' ? 3 : 1};
  header.width = scanner.number("width");
  header.height = scanner.number("height");
  check_image_size(header.width, header.height);
  if (!header.bitmap) header.maximum = scanner.number("maximum");
  if (header.maximum < 1 || header.maximum > 65535) {
    throw Error("damaged PNM: its maximum is {}, outside 1 to 65535", header.maximum);
  }
  return header;
}

// The bytes of a binary file's samples, or at least as many bytes as a text file has samples.
std::string_view find_raster(const Header& header, Scanner& scanner) {
  const std::int64_t needed =
      header.height * (header.text ? header.width * header.channels : header.row_bytes());
  // The format has one separator here. Windows programs write two, as the length then shows.
  if (scanner.rest().starts_with("\r\n") && std::ssize(scanner.rest()) == needed + 2) {
    scanner.skip_separator();
  }
  scanner.skip_separator();
  if (std::ssize(scanner.rest()) < needed) {
    throw Error("truncated PNM: {}x{} pixels need {} bytes, and there are {}", header.width,
                header.height, needed, scanner.rest().size());
  }
  return scanner.rest();
}

std::int64_t binary_sample(const Header& header, ByteView row, std::size_t index) {
  if (header.bitmap) return row[index / 8] >> (7 - index % 8) & 1U;
  return header.maximum > 255 ? 256 * row[2 * index] + row[2 * index + 1] : row[index];
}

}  // namespace

DecodedImage decode_pnm(ByteView bytes) {
  Scanner scanner(as_text(bytes).substr(2));
  const Header header = read_header(as_text(bytes)[1], scanner);
  const ByteView raster = bytes_of(find_raster(header, scanner));
  Image image(header.width, header.height, header.channels,
              header.maximum > 255 ? Depth::k16 : Depth::k8);
  for (int row = 0; row < image.height; ++row) {
    for (int index = 0; index < image.width * image.channels; ++index) {
      const std::int64_t level =
          header.text ? scanner.number("next sample", header.bitmap ? 1 : 18)
                      : binary_sample(header, raster.subspan(row * header.row_bytes()), index);
      if (level > header.maximum) {
        throw Error("damaged PNM: sample {} exceeds its maximum, {}", level, header.maximum);
      }
      const float value = static_cast<float>(level) / static_cast<float>(header.maximum);
      image.at(row, index / image.channels, index % image.channels) =
          header.bitmap ? 1 - value : value;  // a set bit is black
    }
  }
  return {std::move(image), {}};
}

}  // namespace lowdim
