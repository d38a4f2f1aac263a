#pragma once

#include <optional>

#include "model/covariance_map.h"

namespace lowdim {

// How far pixels are from having a map. Pixels are in units of unit(), with the map's offset added,
// so that the map has scale one and each bank energy one. Every constant of synthesis assumes that.
class MapLoss {
 public:
  MapLoss(Compute& compute, const CovarianceMap& map);

  // About what one with this many components takes.
  static double bytes(const CovarianceMap& map, int components);

  double unit() const { return unit_; }
  const Banks& banks() const { return banks_; }
  const MatrixField& target() const { return target_; }

  // The paper's L1 distance without `whitening`, and else Σ ‖W (C − T) W‖² with
  // W = (T + floor · I)^(−whitening/2). C is the sum of the maps of `components` images.
  void set_distance(std::optional<double> whitening, int components, double floor = 1e-4);

  double operator()(std::span<const float> images, std::span<float> gradient);

  // Of the images that the loss saw last, unless one of the next two was called since.
  double last_mismatch() const { return mismatch_(actual_); }

  // Of one image.
  double mismatch(std::span<const float> image);
  Image mismatch_by_window(std::span<const float> image);

 private:
  MapStack& compute_map(std::span<const float> images);

  Compute& compute_;
  MapLayout layout_;
  double unit_;
  double peak_;
  Banks banks_;
  MatrixField target_;
  MapMismatch mismatch_;
  MatrixField actual_;
  MatrixField map_gradient_;
  std::optional<MatrixField> metric_;
  std::optional<MapStack> for_one_;
  std::optional<MapStack> for_several_;
};

}  // namespace lowdim
