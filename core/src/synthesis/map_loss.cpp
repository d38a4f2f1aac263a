#include "synthesis/map_loss.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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
                       .edits = {},
                       .coarser = map.coarser};
  const auto factor = static_cast<float>(std::pow(map_scale(map.matrices), -2));
  for (int scale = 0; scale < map.settings.scales; ++scale) result.scale(scale).scale(factor);
  return result;
}

// A photograph's range is about its map's scale. Under a thousandth of it, the detail is lost in
// the rounding of the map's floats.
double contrast_of(const CovarianceMap& map) {
  return std::clamp(2.0 * (map.source.greatest - map.source.least), 1e-3, 1.0);
}

}  // namespace

MapLoss::MapLoss(Compute& compute, const CovarianceMap& map)
    : compute_(compute),
      unit_(map_scale(map.matrices) / gain(map.banks)),
      target_(in_units(map, unit_)),
      contrast_(contrast_of(target_)) {
  for (int scale = 0; scale < map.settings.scales; ++scale) {
    fields_.emplace_back(compute, target_.scale(scale), contrast_);
  }
}

double MapLoss::bytes(const CovarianceMap& map, int components) {
  double numbers = 0;
  for (const MatrixField::Shape& field : MapPyramid::shapes(map.banks, map.layout())) {
    numbers += 1.0 * field.cells() * field.entries();
  }
  return MapPyramid::bytes(map.banks, with_components(map.layout(), components)) +
         (1.0 + FieldLoss::kFields) * sizeof(float) * numbers;
}

void MapLoss::set_distance(const Distance& distance, int components, double penalty) {
  for (FieldLoss& field : fields_) field.set_distance(distance);
  mean_weight_ = distance.mean_weight * target_.matrices.shape().cells();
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

MapPyramid::FieldAt MapLoss::actual() {
  return [this](int scale) -> MatrixField& { return fields_[scale].actual(); };
}

MapPyramid& MapLoss::compute_map(std::span<const float> images) {
  const MapLayout layout = target_.layout();
  const bool one = images.size() == layout.values();
  if (one && !for_one_) for_one_.emplace(compute_, target_.banks, layout, target_.source.greatest);
  MapPyramid& pyramid = one ? *for_one_ : *for_several_;
  pyramid.compute_map(images, actual());
  return pyramid;
}

double MapLoss::operator()(std::span<const float> images, std::span<float> gradient, bool watch) {
  MapPyramid& pyramid = compute_map(images);
  double value = 0;
  for (FieldLoss& field : fields_) value += field.evaluate(watch);
  pyramid.pixel_gradient(actual(), gradient);
  if (mean_weight_ > 0) value += add_mean_term(images.first(target_.layout().values()), gradient);
  if (const std::size_t size = target_.layout().values(); images.size() > size) {
    value += penalty_ * blur_->add(&images[size], 2 * penalty_, &gradient[size]);
  }
  return value;
}

double MapLoss::add_mean_term(std::span<const float> image, std::span<float> gradient) const {
  const auto count = static_cast<double>(image.size());
  const double excess =
      std::reduce(image.begin(), image.end(), 0.0, [](double a, double b) { return a + b; }) /
          count -
      target_.source.mean;
  const auto slope = static_cast<float>(2 * mean_weight_ * excess / count);
  for (float& value : gradient.first(image.size())) value += slope;
  return mean_weight_ * excess * excess;
}

// The root mean square over the windows of all scales.
double MapLoss::over_scales(const std::function<double(int scale)>& mismatch_at) const {
  double squares = 0;
  double windows = 0;
  for (int scale = 0; scale < target_.settings.scales; ++scale) {
    squares += target_.scale(scale).shape().cells() * std::pow(mismatch_at(scale), 2);
    windows += target_.scale(scale).shape().cells();
  }
  return std::sqrt(squares / windows);
}

double MapLoss::last_mismatch() const {
  return over_scales([this](int scale) { return fields_[scale].last_mismatch(); });
}

double MapLoss::map_mismatch(std::span<const float> image) {
  if (contrast_ == 1) return mismatch(image);
  compute_map(image);
  return lowdim::map_mismatch(compute_, actual(), target_);
}

double MapLoss::mismatch(std::span<const float> image) {
  compute_map(image);
  return over_scales([this](int scale) { return fields_[scale].mismatch(); });
}

Image MapLoss::mismatch_by_window(std::span<const float> image) {
  compute_map(image);
  return fields_[0].mismatch_by_window();
}

const MatrixField& MapLoss::matrices(std::span<const float> image) {
  compute_map(image);
  return fields_[0].actual();
}

}  // namespace lowdim
