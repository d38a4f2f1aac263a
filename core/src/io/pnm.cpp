#include "io/pnm.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "image/image_builder.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

// What some programs put at the end of a file.
constexpr std::string_view kPadding("\0\x1a\r\n", 4);

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  // The next number, of at most `digits` digits: a text bitmap needs no spaces between its bits.
  std::int64_t number(std::string_view what, std::size_t digits = 18) {
    skip_separators();
    if (rest_.empty()) throw Error("truncated PNM: the file ends before its {}", what);
    const std::string_view field = rest_.substr(0, digits);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || value < 0) throw Error("damaged PNM: its {} is not a number", what);
    rest_.remove_prefix(end - field.data());
    return value;
  }

  void skip_separators() {
    while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == '#')) skip_separator();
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

  int bits() const { return bitmap ? 1 : maximum > 255 ? 16 : 8; }
  std::int64_t row_bytes() const { return (width * channels * bits() + 7) / 8; }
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

void read_text_row(const Header& header, Scanner& scanner, ImageBuilder& builder) {
  for (std::int64_t column = 0; column < header.width; ++column) {
    for (int channel = 0; channel < header.channels; ++channel) {
      const std::int64_t level = scanner.number("next sample", header.bitmap ? 1 : 18);
      builder.row(channel)[column] = static_cast<float>(level) / static_cast<float>(header.maximum);
    }
  }
}

// Another image may follow. More samples mean that the header is wrong, and so is all that we read.
void check_rest(std::string_view rest, ImageBuilder& builder) {
  Scanner scanner(rest);
  scanner.skip_separators();
  if (scanner.rest().starts_with('P')) {
    builder.notice("only the first image of the file was read");
  } else if (scanner.rest().find_first_not_of(kPadding) != std::string_view::npos) {
    throw Error("damaged PNM: {} bytes follow the pixels that its header declares", rest.size());
  }
}

}  // namespace

Image decode_pnm(ByteView bytes, const Reading& reading) {
  const std::string_view text = as_text(bytes).substr(as_text(bytes).find('P'));
  Scanner scanner(text.substr(2));
  const Header header = read_header(text[1], scanner);
  const ByteView raster = bytes_of(find_raster(header, scanner));
  const SampleType type{.bits = header.bits(), .big_endian = true};
  const auto maximum = static_cast<double>(header.maximum);
  ImageBuilder builder({.width = header.width,
                        .height = header.height,
                        .colours = header.channels,
                        .depth = type.depth(),
                        .inverted = header.bitmap},  // a set bit is black
                       reading);
  for (std::int64_t row = 0; row < header.height; ++row) {
    if (header.text) read_text_row(header, scanner, builder);
    for (int channel = 0; channel < header.channels; ++channel) {
      if (!header.text) {
        unpack_samples(&raster[row * header.row_bytes()], type, channel, header.channels, maximum,
                       builder.row(channel));
      }
      if (const float greatest = std::ranges::max(builder.row(channel)); greatest > 1) {
        throw Error("damaged PNM: sample {:.0f} exceeds its maximum, {}", greatest * maximum,
                    header.maximum);
      }
    }
    builder.add_row();
  }
  check_rest(
      header.text ? scanner.rest() : scanner.rest().substr(header.height * header.row_bytes()),
      builder);
  return builder.finish();
}

}  // namespace lowdim
