#include "lowdim/image/npy.h"

#include <fmt/format.h>

#include <Eigen/Core>
#include <bit>
#include <charconv>
#include <cmath>

#include "lowdim/error.h"

namespace lowdim {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are written as they lie");

// What follows 'key': in the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = header.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) throw Error("damaged .npy: its header has no '{}'", key);
  return header.substr(start);
}

ArrayShape parse_shape(std::string_view text) {
  text = text.substr(0, text.find(')'));
  ArrayShape shape;
  for (std::size_t at = 0; (at = text.find_first_not_of("(, L", at)) != std::string_view::npos;) {
    std::int64_t length = 0;
    const auto [end, error] = std::from_chars(&text[at], text.data() + text.size(), length);
    if (error != std::errc() || length < 0) throw Error("damaged .npy: its shape is unreadable");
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
  if (kind == 'U' || kind == 'S')
    return size > 0 && size < 1 << 24 ? size * (kind == 'U' ? 4 : 1) : 0;
  const bool real = kind == 'b' || kind == 'i' || kind == 'u' || (kind == 'f' && size > 1);
  return real && (size == 1 || size == 2 || size == 4 || size == 8) ? size : 0;
}

Bytes encode(std::string_view type, const ArrayShape& shape, ByteView data) {
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}}}", type, describe(shape));
  constexpr std::size_t kPreamble = 10;
  header.append(63 - (kPreamble + header.size()) % 64, ' ').push_back('\n');
  const std::string start =
      fmt::format("{}{:c}{:c}{}{}{}", kNpySignature, 1, 0, static_cast<char>(header.size() % 256),
                  static_cast<char>(header.size() / 256), header);
  Bytes file(start.begin(), start.end());
  file.insert(file.end(), data.begin(), data.end());
  return file;
}

}  // namespace

std::string describe(const ArrayShape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

NpyArray::NpyArray(ByteView bytes) : data_(bytes) {
  if (!as_text(bytes).starts_with(kNpySignature)) throw Error("not a NumPy array");
  const std::size_t start = bytes.size() > 6 && bytes[6] == 1 ? 10 : 12;  // by format version
  const std::uint64_t length = bytes.size() < start ? 0 : bits(8, static_cast<int>(start) - 8);
  if (bytes.size() < start + length) throw Error("truncated .npy: the file ends in its header");
  const std::string_view header = as_text(bytes).substr(start, length);
  data_ = bytes.subspan(start + length);

  const std::string_view quoted = value_of(header, "descr");
  type_ = quoted.substr(1, std::min<std::size_t>(quoted.find_first_of("'\"", 1) - 1, 16));
  item_size_ = item_size_of(type_);
  if (item_size_ == 0) throw Error("the array's type, {:?}, is not a real number", type_);
  fortran_order_ = value_of(header, "fortran_order").starts_with("True");
  shape_ = parse_shape(value_of(header, "shape"));

  double needed = item_size_;
  for (const std::int64_t length_of_axis : shape_) needed *= static_cast<double>(length_of_axis);
  if (!(needed <= static_cast<double>(data_.size()))) {
    throw Error("truncated .npy: shape {} needs {:.0f} bytes, and there are {}", describe(shape_),
                needed, data_.size());
  }
  data_ = data_.first(static_cast<std::size_t>(needed));
}

std::uint64_t NpyArray::bits(std::size_t offset, int size) const {
  const bool big_endian = type_.starts_with('>');
  std::uint64_t value = 0;
  for (int i = 0; i < size; ++i)
    value = value << 8U | data_[offset + (big_endian ? i : size - 1 - i)];
  return value;
}

double NpyArray::number(std::size_t index) const {
  const std::uint64_t value = bits(index * item_size_, item_size_);
  if (type_[1] == 'i') {
    const int unused = 64 - 8 * item_size_;
    return static_cast<double>(static_cast<std::int64_t>(value << unused) >> unused);
  }
  if (type_[1] != 'f') return static_cast<double>(value);
  if (item_size_ == 8) return std::bit_cast<double>(value);
  if (item_size_ == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(value));
  return Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(value));
}

double NpyArray::type_maximum() const {
  if (type_[1] != 'i' && type_[1] != 'u') return 1;
  return std::ldexp(1.0, 8 * item_size_ - (type_[1] == 'i' ? 1 : 0)) - 1;
}

std::vector<float> NpyArray::numbers(double divisor) const {
  if (type_[1] == 'U' || type_[1] == 'S') throw Error("the array holds text, not numbers");
  std::vector<float> values(data_.size() / item_size_);
  for (std::size_t stored = 0; stored < values.size(); ++stored) {
    std::size_t index = stored;
    if (fortran_order_) {
      index = 0;
      std::size_t rest = stored;
      for (const std::size_t length : shape_) {
        index = index * length + rest % length;
        rest /= length;
      }
    }
    const double value = number(stored) / divisor;
    values[index] = static_cast<float>(value);
    if (!std::isfinite(values[index])) {
      throw Error("the array holds {}, which is not a finite 32-bit float", value);
    }
  }
  return values;
}

std::string NpyArray::text() const {
  if ((type_[1] != 'U' && type_[1] != 'S') || std::ssize(data_) != item_size_) {
    throw Error("an array of type '{}' and shape {} is not one string", type_, describe(shape_));
  }
  const int unit = type_[1] == 'U' ? 4 : 1;
  std::string text;
  for (std::size_t offset = 0; offset < data_.size() && bits(offset, unit) != 0; offset += unit) {
    const std::uint64_t code = bits(offset, unit);
    if (code < 0x80 || unit == 1) {
      text += static_cast<char>(code);
    } else if (code < 0x10000) {
      text += fmt::format("\\u{:04x}", code);
    } else {
      text += fmt::format("\\u{:04x}\\u{:04x}", 0xd7c0 + code / 0x400, 0xdc00 + code % 0x400);
    }
  }
  return text;
}

Bytes encode_npy(const ArrayShape& shape, std::span<const float> values) {
  return encode("<f4", shape, bytes_of(values));
}

Bytes encode_npy_text(std::string_view ascii) {
  const std::u32string wide(ascii.begin(), ascii.end());
  return encode(fmt::format("<U{}", wide.size()), {}, bytes_of(wide));
}

DecodedImage decode_npy_image(ByteView bytes) {
  const NpyArray array(bytes);
  const ArrayShape& shape = array.shape();
  const std::int64_t channels = shape.size() == 2 ? 1 : shape.size() == 3 ? shape[2] : 0;
  if (channels != 1 && channels != 3) {
    throw Error("an array of shape {} is not an image, which is HxW or HxWx3", describe(shape));
  }
  const double maximum = array.type_maximum();
  Image image(shape[1], shape[0], static_cast<int>(channels),
              maximum == 255     ? Depth::k8
              : maximum == 65535 ? Depth::k16
                                 : Depth::kFloat);
  const std::vector<float> interleaved = array.numbers(maximum);
  for (int channel = 0; channel < image.channels; ++channel) {
    for (std::size_t pixel = 0; pixel < image.pixels(); ++pixel) {
      image.plane(channel)[pixel] = interleaved[pixel * image.channels + channel];
    }
  }
  return {std::move(image), {}};
}

Bytes encode_npy_image(const Image& image) {
  std::vector<float> interleaved(image.values.size());
  for (int channel = 0; channel < image.channels; ++channel) {
    for (std::size_t pixel = 0; pixel < image.pixels(); ++pixel) {
      interleaved[pixel * image.channels + channel] = image.plane(channel)[pixel];
    }
  }
  ArrayShape shape{image.height, image.width};
  if (image.channels > 1) shape.push_back(image.channels);
  return encode_npy(shape, interleaved);
}

}  // namespace lowdim
