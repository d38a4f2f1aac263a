#include "io/npy.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "image/image_builder.h"
#include "io/metadata.h"
#include "io/text.h"
#include "lowdim/error.h"
#include "lowdim/format.h"

namespace lowdim {
namespace {

// What follows 'key': in the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = header.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) throw Error("damaged .npy: its header has no '{}'", key);
  return header.substr(start);
}

ArrayShape parse_shape(std::string_view text) {
  constexpr std::size_t kMostAxes = 8;
  text = text.substr(0, text.find(')'));
  ArrayShape shape;
  for (std::size_t at = 0; (at = text.find_first_not_of("(, L", at)) != std::string_view::npos;) {
    std::int64_t length = 0;
    const auto [end, error] = std::from_chars(&text[at], text.data() + text.size(), length);
    if (error != std::errc() || length < 0 || shape.size() == kMostAxes) {
      throw Error("damaged .npy: its shape is unreadable");
    }
    shape.push_back(length);
    at = end - text.data();
  }
  return shape;
}

// Of a type such as "<f4", or zero if it holds neither real numbers nor text.
int item_size_of(std::string_view type) {
  int size = 0;
  if (type.size() < 3) return 0;
  std::from_chars(&type[2], type.data() + type.size(), size);
  const char kind = type[1];
  if (kind == 'U' || kind == 'S') {
    return size > 0 && size < 1 << 24 ? size * (kind == 'U' ? 4 : 1) : 0;
  }
  const bool real = kind == 'b' || kind == 'i' || kind == 'u' || (kind == 'f' && size > 1);
  return real && (size == 1 || size == 2 || size == 4 || size == 8) ? size : 0;
}

Bytes encode(std::string_view type, const ArrayShape& shape, ByteView data) {
  Bytes file = npy_header(type, shape);
  file.insert(file.end(), data.begin(), data.end());
  return file;
}

}  // namespace

std::string describe(const ArrayShape& shape) {
  return formatted("({}{})", joined(shape), shape.size() == 1 ? "," : "");
}

NpyHeader::NpyHeader(ByteView bytes) {
  if (!as_text(bytes).starts_with(kNpySignature)) throw Error("not a NumPy array");
  const int length_bytes = number_at(bytes, 6, 1, false) == 1 ? 2 : 4;  // by format version
  const std::uint64_t start = 8 + length_bytes;
  const std::uint64_t length = number_at(bytes, 8, length_bytes, false);
  if (bytes.size() < start + length) throw Error("truncated .npy: the file ends in its header");
  const std::string_view header = as_text(bytes).substr(start, length);
  size = start + length;

  const std::string_view quoted = value_of(header, "descr");
  if (quoted.starts_with('[')) throw Error("the array has named fields, not plain numbers");
  type = quoted.substr(1, std::min<std::size_t>(quoted.find_first_of("'\"", 1) - 1, 16));
  if (type == "|O") throw Error("the array holds pickled Python objects, which are never read");
  item_size = item_size_of(type);
  if (item_size == 0) {
    throw Error("the array's type, {:?}, is not a real number of up to 64 bits", type);
  }
  fortran_order = value_of(header, "fortran_order").starts_with("True");
  shape = parse_shape(value_of(header, "shape"));
}

double NpyHeader::data_bytes() const {
  double bytes = item_size;
  for (const std::int64_t length : shape) bytes *= static_cast<double>(length);
  return bytes;
}

NpyArray::NpyArray(ByteView bytes) : header_(bytes), data_(bytes.subspan(header_.size)) {
  if (header_.data_bytes() > static_cast<double>(data_.size())) {
    throw Error("truncated .npy: shape {} needs {:.0f} bytes, and there are {}", describe(shape()),
                header_.data_bytes(), data_.size());
  }
  data_ = data_.first(static_cast<std::size_t>(header_.data_bytes()));
}

SampleType NpyArray::sample_type() const {
  if (header_.is_text()) throw Error("the array holds text, not numbers");
  const char kind = header_.type[1];
  return {kind == 'f'   ? SampleType::kFloat
          : kind == 'i' ? SampleType::kSigned
                        : SampleType::kUnsigned,
          8 * header_.item_size, header_.type[0] == '>'};
}

std::size_t NpyArray::step(std::size_t axis) const {
  std::size_t elements = 1;
  for (std::size_t other = 0; other < shape().size(); ++other) {
    if (header_.fortran_order ? other < axis : other > axis) elements *= shape()[other];
  }
  return elements;
}

void NpyArray::read(std::size_t first, std::size_t step, double divisor,
                    std::span<float> to) const {
  unpack_samples(data_.data(), sample_type(), first, step, divisor, to);
  if (header_.type[1] != 'b') return;
  for (float& value : to) value = value > 0 ? 1 : 0;  // Pillow stores True as 255
}

std::vector<float> NpyArray::numbers() const {
  std::vector<float> values(data_.size() / header_.item_size);
  if (!header_.fortran_order || shape().empty()) {
    read(0, 1, 1, values);
  } else {
    // A run along the last axis at a time. The other axes count in the opposite order.
    const std::size_t last = shape().size() - 1;
    const auto run = static_cast<std::size_t>(shape()[last]);
    for (std::size_t start = 0; start < values.size(); start += run) {
      std::size_t first = 0;
      std::size_t rest = start / run;
      for (std::size_t axis = last; axis-- > 0; rest /= shape()[axis]) {
        first = first * shape()[axis] + rest % shape()[axis];
      }
      read(first, step(last), 1, {&values[start], run});
    }
  }
  const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (bad != values.end()) throw Error("the array holds {}", name_of_non_finite(*bad));
  return values;
}

std::string NpyArray::text() const {
  if (!header_.is_text() || std::ssize(data_) != header_.item_size) {
    throw Error("an array of type {:?} and shape {} is not one string", header_.type,
                describe(shape()));
  }
  const int unit = header_.type[1] == 'U' ? 4 : 1;
  std::string text;
  for (std::size_t offset = 0;; offset += unit) {
    const std::uint32_t code = number_at(data_, offset, unit, header_.type[0] == '>');
    if (code == 0) return text;
    if (code < 0x80 || unit == 1) {
      text += static_cast<char>(code);
    } else if (code < 0x10000) {
      text += formatted("\\u{:04x}", code);
    } else {
      text += formatted("\\u{:04x}\\u{:04x}", 0xd7c0 + code / 0x400, 0xdc00 + code % 0x400);
    }
  }
}

Bytes npy_header(std::string_view type, const ArrayShape& shape) {
  std::string header =
      formatted("{{'descr': '{}', 'fortran_order': False, 'shape': {}}}", type, describe(shape));
  constexpr std::size_t kPreamble = 10;
  header.append(63 - (kPreamble + header.size()) % 64, ' ').push_back('\n');
  const std::string start =
      formatted("{}{:c}{:c}{}{}{}", kNpySignature, 1, 0, static_cast<char>(header.size() % 256),
                static_cast<char>(header.size() / 256), header);
  return {start.begin(), start.end()};
}

Bytes encode_npy(const ArrayShape& shape, std::span<const float> values) {
  return encode("<f4", shape, bytes_of(values));
}

Bytes encode_npy_bytes(ByteView bytes) { return encode("|u1", {std::ssize(bytes)}, bytes); }

Bytes encode_npy_text(std::string_view ascii) {
  const std::u32string wide(ascii.begin(), ascii.end());
  return encode(formatted("<U{}", wide.size()), {}, bytes_of(wide));
}

Image decode_npy_image(ByteView bytes, const Reading& reading) {
  const ArrayShape shape = NpyHeader(bytes).shape;
  const std::int64_t channels = shape.size() == 2 ? 1 : shape.size() == 3 ? shape[2] : 0;
  if (channels != 1 && channels != 3) {
    throw Error("an array of shape {} is not an image, which is HxW or HxWx3", describe(shape));
  }
  check_image_size(shape[1], shape[0]);
  const NpyArray array(bytes);
  const SampleType type = array.sample_type();
  ImageBuilder builder({shape[1], shape[0], static_cast<int>(channels), type.depth()}, reading);
  builder.notice_wide_integers(type);
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    for (int channel = 0; channel < channels; ++channel) {
      array.read(row * array.step(0) + channel * array.step(2), array.step(1), type.maximum(),
                 builder.row(channel));
    }
    builder.add_row();
  }
  return builder.finish();
}

Bytes encode_npy_image(const Image& image) {
  ArrayShape shape{image.height, image.width};
  if (image.channels > 1) shape.push_back(image.channels);
  Bytes file = npy_header("<f4", shape);
  file.reserve(file.size() + bytes_of(image.values).size());
  Bytes samples;
  for (int row = 0; row < image.height; ++row) {
    pack_row(image, row, Depth::kFloat, false, samples);
    file.insert(file.end(), samples.begin(), samples.end());
  }
  return file;
}

}  // namespace lowdim
