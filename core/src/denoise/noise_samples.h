#pragma once

#include <array>
#include <vector>

#include "compute/compute.h"
#include "lowdim/image.h"

namespace lowdim {

// Row k holds the weights of red, green and blue in channel k. Grey uses the first entry alone.
using ColourBasis = std::array<std::array<float, 3>, 3>;

// What one square of 16 × 16 pixels says about the noise. Its bands are mean squares of the
// orthonormal 8 × 8 DCT's coefficients, so white noise has its variance in every one.
struct NoiseSample {
  struct Bands {
    float coarse = 0;  // the low band of the square at half size: 1/32 to 1/8 cycles a pixel
    float low = 0;     // 1/16 to 1/4
    float middle = 0;
    float fine = 0;    // the 21 highest frequencies
    float finest = 0;  // the highest 10
  };

  std::array<Bands, 3> channels;
  float brightness = 0;   // the first channel's mean
  float kurtosis = 0;     // of its low band: 3 for Gaussian noise, and more at an edge
  float correlation = 0;  // the share of the other channels' low band that follows the first's
  bool painted = false;   // partly of one flat colour, or clipped, which noise would not leave
};

// Of about `count` evenly spread squares.
std::vector<NoiseSample> sample_noise(Compute& compute, const Image& image,
                                      const ImageStatistics& range, const ColourBasis& basis,
                                      int count);

}  // namespace lowdim
