#include "synthesis/map_loss.h"

#include <cmath>

#include "compute/field_distance.h"

namespace lowdim {
namespace {

MapLayout with_components(MapLayout layout, int components) {
  layout.components = components;
  return layout;
}

MatrixField of_unit_scale(MatrixField matrices) {
  matrices.scale(static_cast<float>(std::pow(map_scale(matrices), -2)));
  return matrices;
}

}  // namespace

MapLoss::MapLoss(Compute& compute, const CovarianceMap& map)
    : compute_(compute),
      layout_(map.layout()),
      unit_(map_scale(map.matrices) / gain(map.banks)),
      peak_((map.source.greatest + map.source.offset) / unit_),
      banks_(of_unit_energy(map.banks)),
      target_(of_unit_scale(map.matrices)),
      mismatch_(compute, target_),
      actual_(target_.shape()),
      map_gradient_(target_.shape()) {}

double MapLoss::bytes(const CovarianceMap& map, int components) {
  const MatrixField::Shape field = MapStack::field(map.banks, map.layout());
  return MapStack::bytes(map.banks, with_components(map.layout(), components)) +
         5.0 * sizeof(float) * field.cells() * field.entries();
}

void MapLoss::set_distance(std::optional<double> whitening, int components, double floor) {
  metric_.reset();
  if (whitening) metric_ = matrix_power(compute_, target_, -*whitening, floor);
  for_several_.reset();
  if (components == 1) return;
  for_one_.reset();
  for_several_.emplace(compute_, banks_, with_components(layout_, components), peak_);
}

MapStack& MapLoss::compute_map(std::span<const float> images) {
  const bool one = images.size() == layout_.values();
  if (one && !for_one_) for_one_.emplace(compute_, banks_, layout_, peak_);
  MapStack& stack = one ? *for_one_ : *for_several_;
  stack.compute_map(images, actual_);
  return stack;
}

double MapLoss::operator()(std::span<const float> images, std::span<float> gradient) {
  MapStack& stack = compute_map(images);
  const double value = metric_
                           ? whitened_distance(compute_, actual_, target_, *metric_, &map_gradient_)
                           : absolute_distance(compute_, actual_, target_, map_gradient_);
  stack.pixel_gradient(map_gradient_, gradient);
  return value;
}

double MapLoss::mismatch(std::span<const float> image) {
  compute_map(image);
  return last_mismatch();
}

Image MapLoss::mismatch_by_window(std::span<const float> image) {
  compute_map(image);
  return mismatch_.by_window(actual_);
}

}  // namespace lowdim
