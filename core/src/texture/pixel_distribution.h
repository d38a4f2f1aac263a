#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/compute.h"

namespace lowdim {

// Evenly spaced quantiles of the pixels along each of some directions in colour, or of their grey.
std::vector<float> pixel_quantiles(std::span<const float> pixels, int channels);

// How far pixels are from having such quantiles: nearly the mean square of the moves that would
// sort them onto the target, but from a histogram, which needs no sorting.
//
//   Σ_bins width² (F − F_target)² / share_target,   for the cumulative shares F
class DistributionLoss {
 public:
  DistributionLoss(Compute& compute, std::span<const float> quantiles, int channels, double weight);

  double add_gradient(std::span<const float> pixels, std::span<float> gradient);

  static constexpr int kBins = 64;
  using Bins = std::array<double, kBins>;

  // Position in bins = offset + gains · pixel.
  struct Axis {
    std::array<float, 3> gains;
    float offset;
  };

 private:
  Compute& compute_;
  int channels_;
  std::vector<Axis> axes_;
  std::vector<Bins> targets_;
  std::vector<Bins> weights_;
  std::vector<Bins> partial_counts_;
  std::vector<Bins> slopes_;
};

}  // namespace lowdim
