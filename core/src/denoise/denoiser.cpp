#include "denoise/denoiser.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "compute/border.h"
#include "denoise/noise_level.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

using enum ShrinkagePass::Rule;

// An orthonormal basis of colours, so that noise stays white. Patches are compared on the first.
constexpr float kRoot3 = std::numbers::inv_sqrt3_v<float>;
constexpr float kRoot2 = std::numbers::sqrt2_v<float> / 2;
constexpr float kOpponents[3][3] = {{kRoot3, kRoot3, kRoot3},
                                    {kRoot2, 0, -kRoot2},
                                    {kRoot2 * kRoot3, -2 * kRoot2 * kRoot3, kRoot2 * kRoot3}};

float colour_weight(int channels, int opponent, int channel) {
  return channels == 1 ? 1 : kOpponents[opponent][channel];
}

// Noise is strong or weak beside the image's own contrast, whatever the scale of its values.
std::vector<ShrinkagePass> choose_passes(double deviation, const ImageStatistics& range) {
  if (deviation <= 1e-6 * std::max(-range.least, range.greatest) || range.deviation == 0) return {};
  if (deviation > 0.58 * range.deviation) {
    return {{.rule = kThreshold, .patch = 8, .members = 48, .stride = 5},
            {.rule = kWiener, .patch = 8, .stride = 5, .strength = 1.15F, .mean_strength = 0.5F},
            {.rule = kWiener, .patch = 8, .stride = 4}};
  }
  return {{.rule = kThreshold, .patch = 8, .stride = 5},
          {.rule = kWiener, .patch = 4, .stride = 4, .strength = 1.15F, .mean_strength = 0.5F},
          {.rule = kWiener, .patch = 8, .stride = 5, .strength = 0.85F}};
}

}  // namespace

Denoiser::Denoiser(Compute& compute, Image noisy, const DenoiseOptions& options)
    : ShrinkageSolver(compute), source_(std::move(noisy)), range_(statistics(source_)) {
  if (!std::isfinite(range_.deviation)) throw Error("the image holds NaN or infinity");
  const int height = std::max(source_.height, kSmallestShrinkable);
  const int width = std::max(source_.width, kSmallestShrinkable);
  require_memory(source_.channels, height, width);
  deviation_ = options.sigma ? *options.sigma / 255 : estimate_noise(source_);
  std::vector<ShrinkagePass> passes = choose_passes(deviation_, range_);

  PaddedPlanes planes(source_.channels, height, width);
  const AxisSources rows = mirrored_axis(source_.height, 0, height);
  const AxisSources columns = mirrored_axis(source_.width, 0, width);
  compute.for_each(passes.empty() ? 0 : height, 0, [&](int y, float* /*scratch*/) {
    for (int opponent = 0; opponent < source_.channels; ++opponent) {
      for (int channel = 0; channel < source_.channels; ++channel) {
        const double weight = colour_weight(source_.channels, opponent, channel) / deviation_;
        for (int x = 0; x < width; ++x) {
          planes.row(opponent, y)[x] +=
              static_cast<float>(weight * (source_.at(rows[y], columns[x], channel) - range_.mean));
        }
      }
    }
  });
  begin(std::move(planes), std::move(passes));
}

Image Denoiser::image() const {
  Image image = source_;
  if (most_steps() == 0) return image;
  std::ranges::fill(image.values, static_cast<float>(range_.mean));
  for (int channel = 0; channel < image.channels; ++channel) {
    for (int y = 0; y < image.height; ++y) {
      for (int opponent = 0; opponent < image.channels; ++opponent) {
        const auto weight =
            static_cast<float>(colour_weight(image.channels, opponent, channel) * deviation_);
        const float* from = estimate().row(opponent, y);
        for (int x = 0; x < image.width; ++x) image.at(y, x, channel) += weight * from[x];
      }
    }
  }
  if (range_.least >= 0 && range_.greatest <= 1 && (range_.least == 0 || range_.greatest == 1)) {
    undo_clipping_bias(image, deviation_);
  } else {
    for (float& value : image.values) value = std::clamp(value, range_.least, range_.greatest);
  }
  return image;
}

}  // namespace lowdim
