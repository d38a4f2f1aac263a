#pragma once

#include <span>

#include "compute/pooler.h"
#include "model/filtering.h"

namespace lowdim {

// The covariance map φ (paper, section 4) and its derivatives:
//
//   y_i = f_i * x        C_P = Σ_t w(t) y(t) y(t)ᵀ
//
// Channels are filtered alike and share one covariance, channel-major.
class LayerOperator {
 public:
  LayerOperator(Compute& compute, const FilterBank& bank, const MapLayout& layout);

  // About what an operator and one field take.
  static double bytes(const FilterBank& bank, const MapLayout& layout);

  void set_filters(std::span<const float> taps) { filtering_.set_filters(taps); }
  void set_pixels(std::span<const float> pixels) { filtering_.set_pixels(pixels); }

  // Of the pixels and filters as they were last set.
  void compute_map(MatrixField& map);

  // Either of these may follow compute_map(), once. They take the gradient of an energy with
  // respect to the map. pixel_gradient() uses up the pixels, which must be set again.
  void pixel_gradient(const MatrixField& map_gradient, std::span<float> gradient);
  void filter_gradient(const MatrixField& map_gradient, std::span<float> gradient);

 private:
  Filtering filtering_;
  Pooler pooler_;
};

}  // namespace lowdim
