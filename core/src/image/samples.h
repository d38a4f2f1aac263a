#pragma once

#include <span>

#include "lowdim/file.h"
#include "lowdim/image.h"

// Between the numbers that files store and floats.
namespace lowdim {

struct SampleType {
  enum Kind { kUnsigned, kSigned, kFloat };

  Kind kind = kUnsigned;
  int bits = 8;             // unsigned samples of odd sizes are packed, the highest bit first
  bool big_endian = false;  // of samples that are whole bytes

  static SampleType of(Depth depth);
  bool readable() const;
  bool operator==(const SampleType&) const = default;

  // The greatest value of an integer type, and one for floats.
  double maximum() const;

  // The least depth that holds every value, once divided by the maximum.
  Depth depth() const;
};

// to[i] = samples[first + i · step] / divisor
void unpack_samples(const std::uint8_t* samples, SampleType type, std::size_t first,
                    std::size_t step, double divisor, std::span<float> to);

// A row of each plane, interleaved, as samples of `depth`. Integers are clipped to their range.
using PlaneList = std::vector<std::span<const float>>;
void pack_row(const PlaneList& planes, int width, int row, Depth depth, bool big_endian,
              Bytes& samples);

// The same, of an image's colours.
void pack_row(const Image& image, int row, Depth depth, bool big_endian, Bytes& samples);
PlaneList colour_planes(const Image& image);

}  // namespace lowdim
