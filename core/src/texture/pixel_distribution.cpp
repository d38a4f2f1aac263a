#include "texture/pixel_distribution.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/random.h"

namespace lowdim {
namespace {

using Bins = DistributionLoss::Bins;
using Axis = DistributionLoss::Axis;
constexpr int kBins = DistributionLoss::kBins;

constexpr std::size_t kQuantiles = 1024;
constexpr std::size_t kMostSamples = 16 * kQuantiles;
constexpr int kParts = 8;  // of the pixels, each counted by one task

// Unit vectors, in order of the channels that they need. The diagonals tie colour to brightness.
constexpr float kHalf = 0.70710678F;
constexpr std::array<float, 3> kDirections[] = {
    {1, 0, 0},         {0, 1, 0},          {kHalf, kHalf, 0}, {kHalf, -kHalf, 0}, {0, 0, 1},
    {kHalf, 0, kHalf}, {kHalf, 0, -kHalf}, {0, kHalf, kHalf}, {0, kHalf, -kHalf}};

int count_directions(int channels) { return channels * channels; }

// The channels of an image. Those that it lacks stand for its first, and have no gain.
struct Colours {
  std::size_t count;
  std::array<std::size_t, 3> starts{};

  Colours(std::size_t values, int channels) : count(values / channels) {
    for (int c = 0; c < channels; ++c) starts[c] = c * count;
  }

  float along(const std::array<float, 3>& gains, const float* pixel) const {
    return gains[0] * pixel[0] + gains[1] * pixel[starts[1]] + gains[2] * pixel[starts[2]];
  }
  std::size_t part_start(int part) const { return count * part / kParts; }
};

// Shared between the two nearest bins, so that the counts change smoothly.
void count(float position, Bins& counts) {
  position = std::clamp(position, 0.0F, kBins - 1.001F);
  const int bin = static_cast<int>(position);
  const float fraction = position - static_cast<float>(bin);
  counts[bin] += 1 - fraction;
  counts[bin + 1] += fraction;
}

}  // namespace

std::vector<float> pixel_quantiles(std::span<const float> pixels, int channels) {
  const Colours colours(pixels.size(), channels);
  std::vector<float> samples(std::min(colours.count, kMostSamples));
  std::vector<float> quantiles;
  for (int direction = 0; direction < count_directions(channels); ++direction) {
    Random random(0);  // a regular sample could beat with a regular texture
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const std::size_t at = colours.count > kMostSamples ? random.next() % colours.count : i;
      samples[i] = colours.along(kDirections[direction], &pixels[at]);
    }
    std::ranges::sort(samples);
    for (std::size_t i = 0; i < kQuantiles; ++i) {
      quantiles.push_back(samples[(2 * i + 1) * samples.size() / (2 * kQuantiles)]);
    }
  }
  return quantiles;
}

DistributionLoss::DistributionLoss(Compute& compute, std::span<const float> quantiles, int channels,
                                   double weight)
    : compute_(compute), channels_(channels) {
  const int directions = count_directions(channels);
  for (int direction = 0; direction < directions; ++direction) {
    const std::span values = quantiles.subspan(direction * kQuantiles, kQuantiles);
    // A few bins to spare at each end, and a width for a direction in which nothing varies.
    const float width = std::max(values.back() - values.front(), 0.1F) / (kBins - 9);
    const auto [first, second, third] = kDirections[direction];
    const Axis axis{{first / width, second / width, third / width},
                    (kBins - 1 - (values.front() + values.back()) / width) / 2};
    Bins shares{};
    for (const float value : values) count(axis.offset + value / width, shares);
    for (double& share : shares) share /= kQuantiles;
    Bins& weights = weights_.emplace_back();
    for (int bin = 0; bin < kBins; ++bin) {
      const double share = (shares[bin] + shares[std::min(bin + 1, kBins - 1)]) / 2;
      weights[bin] = weight * channels / directions * width * width / (share + 0.1 / kBins);
    }
    std::partial_sum(shares.begin(), shares.end(), targets_.emplace_back().begin());
    axes_.push_back(axis);
  }
  partial_counts_.resize(axes_.size() * kParts);
  slopes_.resize(axes_.size());
}

double DistributionLoss::add_gradient(std::span<const float> pixels, std::span<float> gradient) {
  const Colours colours(pixels.size(), channels_);
  compute_.for_each(static_cast<int>(partial_counts_.size()), 0, [&](int task, float* /*scratch*/) {
    const Axis axis = axes_[task / kParts];
    const int part = task % kParts;
    Bins counts{};
    for (std::size_t i = colours.part_start(part); i < colours.part_start(part + 1); ++i) {
      count(axis.offset + colours.along(axis.gains, &pixels[i]), counts);
    }
    partial_counts_[task] = counts;
  });

  const double share = 1 / static_cast<double>(colours.count);
  double loss = 0;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    double cumulative = 0;
    for (int bin = 0; bin < kBins; ++bin) {
      for (int part = 0; part < kParts; ++part) {
        cumulative += share * partial_counts_[axis * kParts + part][bin];
      }
      const double excess = cumulative - targets_[axis][bin];
      loss += weights_[axis][bin] * excess * excess;
      // A pixel between this bin and the next changes this bin's F alone.
      slopes_[axis][bin] = -2 * share * weights_[axis][bin] * excess;
    }
  }

  compute_.for_each(kParts, 0, [&](int part, float* /*scratch*/) {
    for (std::size_t index = 0; index < axes_.size(); ++index) {
      const Axis axis = axes_[index];
      for (std::size_t i = colours.part_start(part); i < colours.part_start(part + 1); ++i) {
        const float position = axis.offset + colours.along(axis.gains, &pixels[i]);
        if (!(position > 0 && position < kBins - 1)) continue;
        const auto slope = static_cast<float>(slopes_[index][static_cast<int>(position)]);
        for (int c = 0; c < channels_; ++c)
          gradient[i + colours.starts[c]] += slope * axis.gains[c];
      }
    }
  });
  return loss;
}

}  // namespace lowdim
