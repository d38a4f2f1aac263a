#include "model/layer_operator.h"

#include <algorithm>
#include <numeric>

namespace lowdim {
namespace {

int under_windows(const FilterBank& bank, const MapLayout& layout, int length) {
  return (layout.windows(bank, length) - 1) * layout.settings.stride + layout.settings.window;
}

// Each window is centred on its stride × stride cell of the image.
AxisSources extended_axis(const MapLayout& layout, int kernel, int length, int extent) {
  const int before = (layout.settings.window - layout.settings.stride) / 2 + kernel / 2;
  return layout.axis(length, layout.edges == MapLayout::Edges::kInside ? 0 : -before, extent);
}

// f(−t). Convolving with a filter is correlating with this.
void flip_each(std::span<float> taps, std::size_t area) {
  for (std::size_t at = 0; at < taps.size(); at += area) {
    std::ranges::reverse(taps.subspan(at, area));
  }
}

// Gaussian with σ = 3n/16, summing to one.
std::vector<float> window_taps(int window) {
  std::vector<float> taps = gaussian(window, window_sigma(window));
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (float& tap : taps) tap = static_cast<float>(tap / sum);
  return taps;
}

std::variant<Pooler, FoveatedPooler> pooler_for(Compute& compute, const FilterBank& bank,
                                                const MapLayout& layout) {
  MatrixField::Shape field = layout.field(bank);
  if (const std::optional<Foveation>& foveation = layout.settings.foveation) {
    return FoveatedPooler(compute, {field, layout.components},
                          FoveatedPlan(*foveation, layout.width, layout.height));
  }
  field.rows /= layout.images;
  return Pooler(compute, {field, layout.images, layout.components, layout.settings.stride,
                          window_taps(layout.settings.window)});
}

}  // namespace

double Filtering::bytes(const FilterBank& bank, const MapLayout& layout) {
  const double margin = layout.settings.window + bank.size;
  const double plane = (layout.width + margin + kMaxLanes) * (layout.height + margin);
  return sizeof(float) * plane * layout.planes() * (3 + bank.count);
}

Filtering::Filtering(Compute& compute, const FilterBank& bank, const MapLayout& layout)
    : responses_(compute, layout.planes() * bank.count, under_windows(bank, layout, layout.height),
                 under_windows(bank, layout, layout.width)),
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
      flipped_(bank) {
  set_filters(bank.taps);
}

void Filtering::set_filters(std::span<const float> taps) {
  std::ranges::copy(taps, flipped_.taps.begin());
  flip_each(flipped_.taps, flipped_.area());
  convolution_.set_kernels(flipped_.taps);
}

void Filtering::pixel_gradient(std::span<float> gradient) {
  convolution_.input_gradient(responses_, extended_);
  border_.fold(extended_, gradient);
}

void Filtering::filter_gradient(std::span<float> gradient) {
  convolution_.kernel_gradient(extended_, responses_, gradient);
  flip_each(gradient, flipped_.area());
}

WindowPooling::WindowPooling(Compute& compute, const FilterBank& bank, const MapLayout& layout)
    : pooler_(pooler_for(compute, bank, layout)) {}

double WindowPooling::bytes(const FilterBank& bank, const MapLayout& layout) {
  const MatrixField::Shape field = layout.field(bank);
  const std::optional<Foveation>& foveation = layout.settings.foveation;
  return 1.0 * sizeof(float) * field.cells() * field.entries() +
         (foveation ? FoveatedPooler::bytes(field, *foveation, layout.width, layout.height) : 0);
}

void WindowPooling::pool(const Planes& responses, MatrixField& moments) {
  std::visit([&](auto& pooler) { pooler.pool(responses, moments); }, pooler_);
}

void WindowPooling::back_propagate(const MatrixField& gradient, Planes& responses) {
  std::visit([&](auto& pooler) { pooler.back_propagate(gradient, responses); }, pooler_);
}

}  // namespace lowdim
