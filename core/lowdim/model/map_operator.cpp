#include "lowdim/model/map_operator.h"

#include <algorithm>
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
  return {field, layout.images, layout.summands, layout.settings.stride,
          window_taps(layout.settings.window)};
}

// Mirroring centres each window on its stride × stride cell of the image.
AxisSources extended_axis(const MapLayout& layout, int kernel, int length, int extent) {
  const int before = (layout.settings.window - layout.settings.stride) / 2 + kernel / 2;
  return mirrored_axis(length, layout.edges == MapLayout::Edges::kMirrored ? -before : 0, extent);
}

// f(−t). Convolving with a filter is correlating with this.
void flip_each(std::span<float> taps, std::size_t area) {
  for (std::size_t at = 0; at < taps.size(); at += area)
    std::ranges::reverse(taps.subspan(at, area));
}

}  // namespace

MatrixField::Shape MapLayout::field(const FilterBank& bank) const {
  const auto windows = [&](int length) {
    if (edges == Edges::kMirrored) return ceil_div(length, settings.stride);
    return (length - (bank.size - 1) - settings.window) / settings.stride + 1;
  };
  return {images * windows(height), windows(width), channels * bank.count,
          settings.statistic == Statistic::kVariance};
}

double MapOperator::bytes(const FilterBank& bank, const MapLayout& layout) {
  const double margin = layout.settings.window + bank.size;
  const double plane = (layout.width + margin + kMaxLanes) * (layout.height + margin);
  const MatrixField::Shape field = layout.field(bank);
  return sizeof(float) *
         (plane * layout.planes() * (3 + bank.count) + 1.0 * field.cells() * field.entries());
}

MapOperator::MapOperator(Compute& compute, const FilterBank& bank, const MapLayout& layout)
    : pooling_(pooling_shape(bank, layout)),
      responses_(compute, layout.planes() * bank.count, pooling_.extent(pooling_.field.rows),
                 pooling_.extent(pooling_.field.columns)),
      extended_(compute, layout.planes(), responses_.rows() + bank.size - 1,
                responses_.columns() + bank.size - 1),
      border_(compute, layout.height, layout.width,
              extended_axis(layout, bank.size, layout.height, extended_.rows()),
              extended_axis(layout, bank.size, layout.width, extended_.columns())),
      convolution_(compute, {.inputs = layout.planes(),
                             .kernels = bank.count,
                             .kernel = bank.size,
                             .rows = responses_.rows(),
                             .columns = responses_.columns()}),
      pooler_(compute, pooling_),
      flipped_(bank) {
  set_filters(bank.taps);
}

void MapOperator::set_filters(std::span<const float> taps) {
  std::ranges::copy(taps, flipped_.taps.begin());
  flip_each(flipped_.taps, flipped_.area());
  convolution_.set_kernels(flipped_.taps);
}

void MapOperator::set_pixels(std::span<const float> pixels) { border_.extend(pixels, extended_); }

void MapOperator::compute_map(MatrixField& map) {
  convolution_.apply(extended_, responses_);
  pooler_.pool(responses_, map);
}

void MapOperator::pixel_gradient(const MatrixField& map_gradient, std::span<float> gradient) {
  pooler_.back_propagate(map_gradient, responses_);
  convolution_.input_gradient(responses_, extended_);
  border_.fold(extended_, gradient);
}

void MapOperator::filter_gradient(const MatrixField& map_gradient, std::span<float> gradient) {
  pooler_.back_propagate(map_gradient, responses_);
  convolution_.kernel_gradient(extended_, responses_, gradient);
  flip_each(gradient, flipped_.area());
}

}  // namespace lowdim
