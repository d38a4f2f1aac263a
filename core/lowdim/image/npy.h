#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lowdim/image/codecs.h"

// NumPy's array format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
namespace lowdim {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

using ArrayShape = std::vector<std::int64_t>;

// Such as "(4, 20, 20)".
std::string describe(const ArrayShape& shape);

// A view of an array's bytes, whose header has been checked against their number.
class NpyArray {
 public:
  explicit NpyArray(ByteView bytes);

  const ArrayShape& shape() const { return shape_; }

  // The greatest value of an integer type, and one for other types.
  double type_maximum() const;

  // Any real type, as finite floats in C order.
  std::vector<float> numbers(double divisor = 1) const;

  // A single string. Characters past ASCII come as JSON escapes.
  std::string text() const;

 private:
  std::uint64_t bits(std::size_t offset, int size) const;
  double number(std::size_t index) const;

  std::string type_;  // such as "<f4"
  int item_size_ = 0;
  bool fortran_order_ = false;
  ArrayShape shape_;
  ByteView data_;
};

Bytes encode_npy(const ArrayShape& shape, std::span<const float> values);
Bytes encode_npy_text(std::string_view ascii);

// H×W, H×W×1 or H×W×3.
DecodedImage decode_npy_image(ByteView bytes);
Bytes encode_npy_image(const Image& image);

}  // namespace lowdim
