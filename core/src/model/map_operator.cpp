#include "model/map_operator.h"

#include <numeric>

namespace lowdim {
namespace {

// Gaussian with σ = 3n/16, summing to one.
std::vector<float> window_taps(int window) {
  std::vector<float> taps = gaussian(window, 3.0 * window / 16);
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (float& tap : taps) tap = static_cast<float>(tap / sum);
  return taps;
}

Pooler::Shape pooling_shape(const FilterBank& bank, const MapLayout& layout) {
  MatrixField::Shape field = layout.field(bank);
  field.rows /= layout.images;
  return {field, layout.images, layout.components, layout.settings.stride,
          window_taps(layout.settings.window)};
}

}  // namespace

double MapOperator::bytes(const FilterBank& bank, const MapLayout& layout) {
  const MatrixField::Shape field = layout.field(bank);
  return Filtering::bytes(bank, layout) + 1.0 * sizeof(float) * field.cells() * field.entries();
}

MapOperator::MapOperator(Compute& compute, const FilterBank& bank, const MapLayout& layout)
    : filtering_(compute, bank, layout), pooler_(compute, pooling_shape(bank, layout)) {}

void MapOperator::compute_map(MatrixField& map) {
  filtering_.filter();
  pooler_.pool(filtering_.responses(), map);
}

void MapOperator::pixel_gradient(const MatrixField& map_gradient, std::span<float> gradient) {
  pooler_.back_propagate(map_gradient, filtering_.responses());
  filtering_.pixel_gradient(gradient);
}

void MapOperator::filter_gradient(const MatrixField& map_gradient, std::span<float> gradient) {
  pooler_.back_propagate(map_gradient, filtering_.responses());
  filtering_.filter_gradient(gradient);
}

}  // namespace lowdim
