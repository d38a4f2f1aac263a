#pragma once

#include "model/layer_operator.h"

namespace lowdim {

// The objective's first term, mean_P tr √C_P, over the windows that lie inside some equal crops.
class LocalTerm {
 public:
  static constexpr MapSettings kWindows{.window = 16, .stride = 8};

  LocalTerm(Compute& compute, const FilterBank& bank, int width, int height, int crops);

  void set_crops(std::span<const float> pixels) { map_operator_.set_pixels(pixels); }
  int windows() const { return covariances_.shape().cells(); }

  double value(std::span<const float> taps);

  // Also adds `weight` times its gradient. The derivative of tr √C is ½ C^(−1/2), which needs no
  // derivative of the eigenvectors, so flat patches and equal eigenvalues do no harm.
  double add_gradient(std::span<const float> taps, double weight, std::span<float> gradient);

 private:
  LocalTerm(Compute& compute, const FilterBank& bank, const MapLayout& layout);
  void compute_covariances(std::span<const float> taps);

  Compute& compute_;
  LayerOperator map_operator_;
  MatrixField covariances_;
  std::vector<float> gradient_;
};

}  // namespace lowdim
