#include "denoise/denoiser.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/border.h"
#include "denoise/clipping.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

using enum ShrinkagePass::Rule;

// The louder the noise beside the picture's own contrast, the larger the patches. Where it is not
// simply white, or the picture is all but blank, more of its eigenvalues stray above the threshold.
std::vector<ShrinkagePass> luma_passes(const NoiseModel& noise, double contrast) {
  const bool plain =
      noise.kind == NoiseKind::kWhite && noise.variances[1][0] < noise.variances[0][0] / 2;
  const double loudness = std::sqrt(noise.variances[0][0]) / contrast;
  ShrinkagePass first{.rule = kThreshold, .patch = 8, .stride = 5, .mean_strength = 0};
  ShrinkagePass second{.rule = kWiener,
                       .patch = 4,
                       .stride = 4,
                       .strength = 1.35F,
                       .mean_strength = 0.5F,
                       .flat = 0.001F};
  ShrinkagePass third{.rule = kWiener, .patch = 8, .stride = 5, .strength = 0.85F, .flat = 0.001F};
  if (!plain) {
    first.strength = 1.15F;
    first.flat = 1.2F;
    second.patch = second.stride = 5;
    second.flat = third.flat = 0.008F;
    third.mean_strength = 0.7F;
  } else if (loudness > 0.58) {
    first.members = 48;
    second.patch = 8;
    second.stride = 5;
    second.strength = 1.15F;
    third.stride = 4;
    third.strength = 1;
  } else if (loudness < 0.45) {
    first.strength = 1.03F;
    third.patch = 7;
    third.strength = 0.9F;
  }
  return {first, second, third};
}

// Chroma is grouped by the luma's likeness but shrunk apart from it. Shrunk together, it keeps its
// noise in every dimension that the luma needs, which loses 1.2 dB at σ = 25.
std::vector<ShrinkagePass> chroma_passes(bool at_one_scale) {
  if (at_one_scale) {
    return {{.rule = kThreshold,
             .patch = 5,
             .stride = 5,
             .strength = 1.25F,
             .mean_strength = 0.5F,
             .flat = 1.12F},
            {.rule = kWiener,
             .patch = 7,
             .members = 48,
             .stride = 7,
             .mean_strength = 0.25F,
             .flat = 0.002F}};
  }
  // On blotches, groups of 16 do as well in half the time.
  return {
      {.rule = kThreshold, .patch = 5, .members = 16, .stride = 5, .strength = 1.3F, .flat = 1.4F},
      {.rule = kWiener,
       .patch = 5,
       .members = 16,
       .stride = 5,
       .mean_strength = 0.4F,
       .flat = 0.006F}};
}

bool has_equal_channels(const Image& image) {
  return image.channels == 3 && std::ranges::equal(image.plane(0), image.plane(1)) &&
         std::ranges::equal(image.plane(0), image.plane(2));
}

// Less than this is not worth removing, in the image's own units. Clean 8-bit photographs have up
// to a level of grain, and rounding alone leaves 0.3.
double least_noise(const Image& image, const ImageStatistics& range) {
  const double resolution = 1e-6 * std::max(-range.least, range.greatest);
  return image.depth == Depth::k8 ? (range.greatest - range.least) / 255 + 0.3 / 255 : resolution;
}

// The smallest value above black. In photon counts it is one count.
float least_step(std::span<const float> values) {
  float step = 1;
  for (const float value : values) step = value > 0 ? std::min(step, value) : step;
  return step;
}

void multiply(PaddedPlanes& planes, int channel, float factor) {
  for (float& value : planes.plane(channel)) value *= factor;
}

}  // namespace

Denoiser::Denoiser(Compute& compute, Image noisy, const DenoiseOptions& options)
    : compute_(compute),
      source_(std::move(noisy)),
      range_(statistics(source_)),
      grey_as_colour_(has_equal_channels(source_)) {
  if (!std::isfinite(range_.deviation)) throw Error("the image holds NaN or infinity");
  if (grey_as_colour_) {
    source_.channels = 1;
    source_.values.resize(source_.pixels());
  }
  PassSequence::require_memory(compute, source_.channels, source_.height, source_.width);
  const double span = double{range_.greatest} - range_.least;
  const std::optional given = options.sigma.transform([](double sigma) { return sigma / 255; });
  if (span > 0) noise_ = model_noise(compute, source_, range_, given, options.strength);
  sigma_ = options.sigma.value_or(255 * span * noise_.deviation);

  const double removed =
      span * std::sqrt(noise_.variances[0][0] + noise_.variances[0][1] + noise_.variances[0][2]) /
      noise_.by_brightness.top;
  if (removed <= (given ? 1e-6 * span : least_noise(source_, range_))) {
    if (options.strength > 0) noise_.kind = NoiseKind::kNone;
    stop(StopReason::kFinished);
  } else {
    split_colours();
    plan_stages();
  }
  int steps = 0;
  for (const Stage& stage : stages_) {
    const PaddedPlanes& planes = luma_[stage.scale];
    steps += static_cast<int>(stage.passes.size()) *
             Shrinkage::count_steps(planes.height(), planes.width());
  }
  begin(steps);
}

void Denoiser::split_colours() {
  const int height = std::max(source_.height, kSmallestShrinkable);
  const int width = std::max(source_.width, kSmallestShrinkable);
  luma_.emplace_back(1, height, width);
  chroma_.emplace_back(source_.channels - 1, height, width);
  const AxisSources rows = mirrored_axis(source_.height, 0, height);
  const AxisSources columns = mirrored_axis(source_.width, 0, width);
  const float span = range_.greatest - range_.least;
  compute_.for_each(height, 0, [&](int y, float* /*scratch*/) {
    for (int k = 0; k < source_.channels; ++k) {
      float* to = k == 0 ? luma_[0].row(0, y) : chroma_[0].row(k - 1, y);
      for (int colour = 0; colour < source_.channels; ++colour) {
        const float weight = noise_.basis[k][colour] / span;
        for (int x = 0; x < width; ++x) {
          to[x] += weight * (source_.at(rows[y], columns[x], colour) - range_.least);
        }
      }
    }
  });
}

// Chroma comes first, since it is grouped as well by the noisy luma as by the cleaned.
void Denoiser::plan_stages() {
  const auto has_noise = [&](int scale, int channel) {
    return channel < source_.channels &&
           noise_.variances[scale][channel] > 0.01F * noise_.variances[0][0];
  };
  const double contrast =
      noise_.by_brightness.top * range_.deviation / (range_.greatest - range_.least);
  const int side = std::min(luma_[0].height(), luma_[0].width());
  for (const int first : {1, 0}) {
    int scales = 0;
    for (int scale = 0; scale < NoiseModel::kScales && side >> scale >= kSmallestShrinkable;
         ++scale) {
      if (has_noise(scale, first) || has_noise(scale, 2 * first)) scales = scale + 1;
    }
    for (int scale = scales - 1; scale >= 0; --scale) {
      stages_.push_back(
          {first, scale, first == 0 ? luma_passes(noise_, contrast) : chroma_passes(scales == 1)});
    }
    while (std::ssize(luma_) < scales) luma_.push_back(halved(luma_.back()));
    while (first == 1 && std::ssize(chroma_) < scales) chroma_.push_back(halved(chroma_.back()));
  }
}

std::vector<PaddedPlanes>& Denoiser::pyramid(const Stage& stage) {
  return stage.first_channel == 0 ? luma_ : chroma_;
}

// Each halving is a mean of four pixels, which halves the deviation of white noise.
float Denoiser::deviation(const Stage& stage, int index) const {
  const float variance = noise_.variances[stage.scale][stage.first_channel + index];
  return std::ldexp(std::sqrt(std::max(variance, 1e-4F * noise_.variances[0][0])), -stage.scale);
}

void Denoiser::start_stage() {
  const Stage& stage = stages_[stage_];
  PaddedPlanes planes = pyramid(stage)[stage.scale];
  for (int i = 0; i < planes.channels(); ++i) multiply(planes, i, 1 / deviation(stage, i));
  BrightnessCurve variance = noise_.by_brightness;
  const bool is_luma = stage.first_channel == 0;
  if (is_luma) variance.top /= deviation(stage, 0);
  passes_.emplace(compute_, std::move(planes), stage.passes, variance,
                  is_luma ? nullptr : &luma_[stage.scale]);
}

void Denoiser::finish_stage() {
  const Stage& stage = stages_[stage_++];
  PaddedPlanes& planes = pyramid(stage)[stage.scale];
  planes = std::move(passes_->estimate());
  passes_.reset();
  for (int i = 0; i < planes.channels(); ++i) {
    multiply(planes, i, deviation(stage, i));
    if (stage.scale > 0) replace_coarse_part(compute_, planes, i, pyramid(stage)[stage.scale - 1]);
  }
}

void Denoiser::advance() {
  if (!passes_) start_stage();
  if (passes_->step() && passes_->done()) finish_stage();
  if (stage_ == stages_.size()) stop(StopReason::kFinished);
}

Image Denoiser::image() const {
  Image image = source_;
  const bool within_last = passes_ && stage_ + 1 == stages_.size();
  const PaddedPlanes* luma = within_last ? &passes_->estimate() : luma_.data();
  const float span = range_.greatest - range_.least;
  for (int colour = 0; colour < image.channels && !stages_.empty(); ++colour) {
    const std::span values = image.plane(colour);
    std::ranges::fill(values, range_.least);
    for (int k = 0; k < image.channels; ++k) {
      const float unit = k == 0 && within_last ? deviation(stages_.back(), 0) : 1;
      const float weight = noise_.inverse[colour][k] * span * unit;
      for (int y = 0; y < image.height; ++y) {
        const float* from = k == 0 ? luma->row(0, y) : chroma_[0].row(k - 1, y);
        for (int x = 0; x < image.width; ++x) image.at(y, x, colour) += weight * from[x];
      }
    }
    // Photon counts reach zero without being clipped, and their noise there is under two counts.
    const float clipped = noise_.when_clipped[colour] * span;
    if (range_.least >= 0 && range_.greatest <= 1 && (range_.least == 0 || range_.greatest == 1) &&
        clipped > 2 * least_step(source_.plane(colour))) {
      undo_clipping_bias(values, clipped);
    } else {
      for (float& value : values) value = std::clamp(value, range_.least, range_.greatest);
    }
  }
  if (grey_as_colour_) {
    image.channels = 3;
    image.values.resize(3 * image.pixels());
    for (const int colour : {1, 2}) std::ranges::copy(image.plane(0), image.plane(colour).begin());
  }
  return image;
}

}  // namespace lowdim
