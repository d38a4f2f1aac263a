#pragma once

#include <span>

#include "lowdim/bytes.h"
#include "lowdim/image.h"

// Between the numbers that files store and floats.
namespace lowdim {

struct SampleType {
  enum Kind { kUnsigned, kSigned, kFloat };

  Kind kind = kUnsigned;
  int bits = 8;             // unsigned samples of odd sizes are packed, the highest bit first
  bool big_endian = false;  // of samples that are whole bytes

  bool readable() const;

  // The greatest value of an integer type, and one for floats.
  double maximum() const;

  // The least depth that holds every value, once divided by the maximum.
  Depth depth() const;
};

// to[i] = samples[first + i · step] / divisor
void unpack_samples(const std::uint8_t* samples, SampleType type, std::size_t first,
                    std::size_t step, double divisor, std::span<float> to);

// A row with its channels interleaved, as samples of `depth`. Integers are clipped to their range.
void pack_row(const Image& image, int row, Depth depth, bool big_endian, Bytes& samples);

}  // namespace lowdim
