#include "synthesis/map_loss.h"

#include <algorithm>
#include <cmath>

namespace lowdim {
namespace {

MapLayout with_components(MapLayout layout, int components) {
  layout.components = components;
  return layout;
}

CovarianceMap in_units(const CovarianceMap& map, double unit) {
  const MapSource& source = map.source;
  const auto converted = [&](double value) {
    return static_cast<float>((value + source.offset) / unit);
  };
  CovarianceMap result{.banks = of_unit_energy(map.banks),
                       .settings = map.settings,
                       .source = {.width = source.width,
                                  .height = source.height,
                                  .channels = source.channels,
                                  .mean = converted(source.mean),
                                  .least = converted(source.least),
                                  .greatest = converted(source.greatest)},
                       .matrices = map.matrices,
                       .edits = {}};
  result.matrices.scale(static_cast<float>(std::pow(map_scale(map.matrices), -2)));
  return result;
}

// A photograph's range is about its map's scale. Under a thousandth of it, the detail is lost in
// the rounding of the map's floats. A second layer sees normalized planes, and no pedestal.
double contrast_of(const CovarianceMap& map) {
  if (map.banks.second) return 1;
  return std::clamp(2.0 * (map.source.greatest - map.source.least), 1e-3, 1.0);
}

}  // namespace

MapLoss::MapLoss(Compute& compute, const CovarianceMap& map)
    : compute_(compute),
      unit_(map_scale(map.matrices) / gain(map.banks)),
      target_(in_units(map, unit_)),
      contrast_(contrast_of(target_)),
      field_(compute, target_.matrices, contrast_) {}

double MapLoss::bytes(const CovarianceMap& map, int components) {
  const MatrixField::Shape field = MapStack::field(map.banks, map.layout());
  return MapStack::bytes(map.banks, with_components(map.layout(), components)) +
         (1.0 + FieldLoss::kFields) * sizeof(float) * field.cells() * field.entries();
}

void MapLoss::set_distance(const Distance& distance, int components, double penalty) {
  field_.set_distance(distance);
  penalty_ = penalty;
  for_several_.reset();
  if (components == 1) return;
  const MapLayout layout = with_components(target_.layout(), components);
  for_one_.reset();
  for_several_.emplace(compute_, target_.banks, layout, target_.source.greatest);
  blur_.emplace(compute_,
                Stencil::pictures(layout.height, layout.width, layout.planes() - layout.channels),
                0.25);
}

MapStack& MapLoss::compute_map(std::span<const float> images) {
  const MapLayout layout = target_.layout();
  const bool one = images.size() == layout.values();
  if (one && !for_one_) for_one_.emplace(compute_, target_.banks, layout, target_.source.greatest);
  MapStack& stack = one ? *for_one_ : *for_several_;
  stack.compute_map(images, field_.actual());
  return stack;
}

double MapLoss::operator()(std::span<const float> images, std::span<float> gradient, bool watch) {
  MapStack& stack = compute_map(images);
  double value = field_.evaluate(watch);
  stack.pixel_gradient(field_.actual(), gradient);
  if (const std::size_t size = target_.layout().values(); images.size() > size) {
    value += penalty_ * blur_->add(&images[size], 2 * penalty_, &gradient[size]);
  }
  return value;
}

double MapLoss::map_mismatch(std::span<const float> image) {
  return contrast_ == 1 ? mismatch(image)
                        : MapMismatch(compute_, target_.matrices)(matrices(image));
}

double MapLoss::mismatch(std::span<const float> image) {
  compute_map(image);
  return field_.mismatch();
}

Image MapLoss::mismatch_by_window(std::span<const float> image) {
  compute_map(image);
  return field_.mismatch_by_window();
}

const MatrixField& MapLoss::matrices(std::span<const float> image) {
  compute_map(image);
  return field_.actual();
}

}  // namespace lowdim
