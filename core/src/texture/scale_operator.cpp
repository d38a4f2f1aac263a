#include "texture/scale_operator.h"

#include <Eigen/Core>
#include <algorithm>

#include "lowdim/error.h"

namespace lowdim {
namespace {

// Past this a step takes seconds, and there are more statistics than any source has pixels.
constexpr int kMostResponses = 1024;

Eigen::Map<Eigen::ArrayXf> as_array(std::span<float> values) {
  return {values.data(), std::ssize(values)};
}

void add(std::span<const float> part, std::span<float> sum) {
  std::ranges::transform(part, sum, sum.begin(), std::plus());
}

MapLayout first_layout(MapLayout layout) {
  layout.settings = ScaleOperator::kWindows;
  std::swap(layout.components, layout.channels);
  return layout;
}

MapLayout second_layout(const Banks& banks, const MapLayout& layout) {
  MapLayout second = halved(layout);
  second.channels += first_layout(layout).field(banks.first).entries();
  if (const int responses = second.channels * banks.second->count; responses > kMostResponses) {
    throw UsageError("",
                     "banks of {} and {} filters give {} responses, and a texture takes {} at most",
                     banks.first.count, banks.second->count, responses, kMostResponses);
  }
  return second;
}

}  // namespace

MapLayout halved(MapLayout layout) {
  layout.width = ceil_div(layout.width, 2);
  layout.height = ceil_div(layout.height, 2);
  return layout;
}

ScaleOperator::ScaleOperator(Compute& compute, const Banks& banks, const MapLayout& layout,
                             const Gains& gains)
    : compute_(compute),
      gains_(gains),
      halving_(compute, layout),
      responses_(compute, banks.first, layout),
      moments_{SymmetricMatrix(layout.channels * banks.first.count), {}, {}},
      half_(halving_.values()) {
  if (!banks.second) return;
  const MapLayout second = second_layout(banks, layout);
  first_.emplace(compute, banks.first, first_layout(layout), kFloor);
  second_.emplace(compute, *banks.second, second);
  moments_.means.resize(second.channels);
  moments_.stacked = SymmetricMatrix(second.channels * banks.second->count);
  channels_.resize(second.values());
  through_first_.resize(layout.values());
}

double ScaleOperator::bytes(const Banks& banks, const MapLayout& layout) {
  const double one_layer = WholeOperator::bytes(banks.first, layout);
  if (!banks.second) return one_layer;
  return one_layer + LayerOperator::bytes(banks.first, first_layout(layout)) +
         WholeOperator::bytes(*banks.second, second_layout(banks, layout));
}

std::span<float> ScaleOperator::channel(int index) {
  const std::size_t pixels = channels_.size() / moments_.means.size();
  return {&channels_[index * pixels], pixels};
}

// Into `through_first_`, which `pixels` may be.
void ScaleOperator::apply_gains(std::span<const float> pixels) {
  const std::size_t count =
      halving_.values() / (std::size_t{1} * halving_.width() * halving_.height());
  const std::size_t size = pixels.size() / count;
  for (std::size_t k = 0; k < count; ++k) {
    std::ranges::transform(pixels.subspan(k * size, size), &through_first_[k * size],
                           [gain = gains_[k]](float value) { return gain * value; });
  }
}

ScaleMoments& ScaleOperator::measure(std::span<const float> pixels,
                                     std::span<const float> centres) {
  responses_.compute_moments(pixels, moments_.responses);
  halving_.apply(pixels, half_);
  if (!second_) return moments_;

  apply_gains(pixels);
  first_->compute_planes(through_first_, channels_);
  std::ranges::copy(half_, &channels_[first_->values()]);
  if (centres.empty()) centres = moments_.means;
  compute_.for_each(static_cast<int>(centres.size()), 0, [&](int index, float* /*scratch*/) {
    // In runs, since a float cannot add up millions of samples.
    double sum = 0;
    for (std::span rest = channel(index); !rest.empty();) {
      const std::size_t run = std::min<std::size_t>(rest.size(), 1024);
      sum += as_array(rest.first(run)).sum();
      rest = rest.subspan(run);
    }
    moments_.means[index] = static_cast<float>(sum / static_cast<double>(channel(index).size()));
    as_array(channel(index)) -= centres[index];
  });
  second_->compute_moments(channels_, moments_.stacked);
  return moments_;
}

void ScaleOperator::pixel_gradient(const ScaleMoments& moments_gradient,
                                   std::span<const float> half_gradient,
                                   std::span<float> gradient) {
  responses_.pixel_gradient(moments_gradient.responses, gradient);
  if (!second_) {
    if (!half_gradient.empty()) halving_.add_adjoint(half_gradient, gradient);
    return;
  }
  second_->pixel_gradient(moments_gradient.stacked, channels_);
  compute_.for_each(static_cast<int>(moments_.means.size()), 0, [&](int index, float* /*scratch*/) {
    as_array(channel(index)) +=
        moments_gradient.means[index] / static_cast<float>(channel(index).size());
  });
  first_->pixel_gradient(channels_, through_first_);
  apply_gains(through_first_);
  add(through_first_, gradient);
  const std::span through_half = std::span(channels_).last(half_.size());
  add(half_gradient, through_half);
  halving_.add_adjoint(through_half, gradient);
}

}  // namespace lowdim
