#pragma once

#include <deque>
#include <optional>

#include "model/covariance_map.h"
#include "synthesis/field_loss.h"

namespace lowdim {

// How far pixels are from having a map, summed over its scales. Pixels are in units of unit(), with
// the map's offset added, so that the map has scale one and each bank energy one. Every constant of
// synthesis assumes that.
class MapLoss {
 public:
  MapLoss(Compute& compute, const CovarianceMap& map);
  MapLoss(const MapLoss&) = delete;
  MapLoss& operator=(const MapLoss&) = delete;
  ~MapLoss() = default;

  // About what one with this many components takes.
  static double bytes(const CovarianceMap& map, int components);

  double unit() const { return unit_; }

  // In those units, and so is its source.
  const CovarianceMap& target() const { return target_; }

  // One, unless the picture is faint beside its own level, as on a pedestal. The map's scale is
  // then mostly that level, and constants that are meant for the detail are multiplied by this.
  double contrast() const { return contrast_; }

  // C is the sum of the maps of `components` images. For each x but the first, the loss has the
  // further term penalty · ⟨x, B x⟩ with a binomial blur B, which leaves the luminance to the
  // first.
  void set_distance(const Distance& distance, int components = 1, double penalty = 0);

  // If `watch`, last_mismatch() becomes that of these images.
  double operator()(std::span<const float> images, std::span<float> gradient, bool watch = false);
  double last_mismatch() const;
  bool watches_for_free() const { return fields_[0].whitens_fully(); }

  // Of one image. The first is as defined. The others see faint detail too, and are more than that
  // if the contrast is under one.
  double map_mismatch(std::span<const float> image);
  double mismatch(std::span<const float> image);

  // Of the finest scale.
  Image mismatch_by_window(std::span<const float> image);

  const MatrixField& matrices(std::span<const float> image);

 private:
  MapPyramid& compute_map(std::span<const float> images);
  MapPyramid::FieldAt actual();
  double over_scales(const std::function<double(int scale)>& mismatch_at) const;
  double add_mean_term(std::span<const float> image, std::span<float> gradient) const;

  Compute& compute_;
  double unit_;
  CovarianceMap target_;
  double contrast_;
  std::deque<FieldLoss> fields_;  // one for each scale
  double mean_weight_ = 0;
  double penalty_ = 0;
  std::optional<Stencil> blur_;
  std::optional<MapPyramid> for_one_;
  std::optional<MapPyramid> for_several_;
};

}  // namespace lowdim
