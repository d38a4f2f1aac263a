#pragma once

#include <span>
#include <vector>

#include "lowdim/image.h"

namespace lowdim {

// The share of `values` in each of `bins` equal parts of [low, high]. Those outside are in none.
std::vector<float> histogram(std::span<const float> values, float low, float high, int bins);

// The same for pairs, over ±limit: `across` grows to the right and `down` downwards.
Image joint_histogram(std::span<const float> across, std::span<const float> down, float limit,
                      int bins);

// What histogram() gives over ±limit for a Gaussian of mean zero.
std::vector<float> gaussian_histogram(double deviation, float limit, int bins);

// The value that this share of them lies below, or zero if there are none.
float quantile(std::vector<float> values, double share);

}  // namespace lowdim
