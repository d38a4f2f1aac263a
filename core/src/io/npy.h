#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/reading.h"
#include "image/samples.h"

// NumPy's array format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
namespace lowdim {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

using ArrayShape = std::vector<std::int64_t>;

// Such as "(4, 20, 20)".
std::string describe(const ArrayShape& shape);

// What the start of a file says of the rest.
struct NpyHeader {
  // Refuses an array that holds neither real numbers nor text.
  explicit NpyHeader(ByteView bytes);

  bool is_text() const { return type[1] == 'U' || type[1] == 'S'; }
  double data_bytes() const;

  std::size_t size = 0;  // its own, in bytes
  std::string type;      // such as "<f4"
  int item_size = 0;
  bool fortran_order = false;
  ArrayShape shape;
};

// A view of an array's bytes, whose header has been checked against their number.
class NpyArray {
 public:
  explicit NpyArray(ByteView bytes);

  const ArrayShape& shape() const { return header_.shape; }
  SampleType sample_type() const;

  // The distance between neighbours along an axis, in elements.
  std::size_t step(std::size_t axis) const;

  // to[i] = elements[first + i · step] / divisor
  void read(std::size_t first, std::size_t step, double divisor, std::span<float> to) const;

  // Any real type, as finite floats in C order.
  std::vector<float> numbers() const;

  // A single string. Characters past ASCII come as JSON escapes.
  std::string text() const;

  ByteView data() const { return data_; }
  const NpyHeader& header() const { return header_; }

 private:
  NpyHeader header_;
  ByteView data_;
};

// The header that comes before an array's data.
Bytes npy_header(std::string_view type, const ArrayShape& shape);

Bytes encode_npy(const ArrayShape& shape, std::span<const float> values);
Bytes encode_npy_bytes(ByteView bytes);
Bytes encode_npy_text(std::string_view ascii);

// H×W, H×W×1 or H×W×3.
Image decode_npy_image(ByteView bytes, const Reading& reading);
Bytes encode_npy_image(const Image& image);

}  // namespace lowdim
