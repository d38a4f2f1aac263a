#include "model/layer_operator.h"

#include <numeric>

namespace lowdim {
namespace {

// Gaussian with σ = 3n/16, summing to one.
std::vector<float> window_taps(int window) {
  std::vector<float> taps = gaussian(window, window_sigma(window));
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

double LayerOperator::bytes(const FilterBank& bank, const MapLayout& layout) {
  const MatrixField::Shape field = layout.field(bank);
  return Filtering::bytes(bank, layout) + 1.0 * sizeof(float) * field.cells() * field.entries();
}

LayerOperator::LayerOperator(Compute& compute, const FilterBank& bank, const MapLayout& layout)
    : filtering_(compute, bank, layout), pooler_(compute, pooling_shape(bank, layout)) {}

void LayerOperator::compute_map(MatrixField& map) {
  filtering_.filter();
  pooler_.pool(filtering_.responses(), map);
}

void LayerOperator::pixel_gradient(const MatrixField& map_gradient, std::span<float> gradient) {
  pooler_.back_propagate(map_gradient, filtering_.responses());
  filtering_.pixel_gradient(gradient);
}

void LayerOperator::filter_gradient(const MatrixField& map_gradient, std::span<float> gradient) {
  pooler_.back_propagate(map_gradient, filtering_.responses());
  filtering_.filter_gradient(gradient);
}

}  // namespace lowdim
