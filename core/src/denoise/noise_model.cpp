#include "denoise/noise_model.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "denoise/noise_spectrum.h"

namespace lowdim {
namespace {

// An orthonormal basis of the colours once each is multiplied by its gain. Its first axis is grey,
// so that a grey picture has no chroma, and white noise of deviations 1/gain stays white.
void set_basis(const std::array<float, 3>& gains, NoiseModel& model) {
  const auto [r, g, b] = gains;
  const ColourBasis axes = {{{r, g, b}, {b, 0, -r}, {g * r, -r * r - b * b, g * b}}};
  for (int k = 0; k < 3; ++k) {
    const float length = std::hypot(axes[k][0], axes[k][1], axes[k][2]);
    for (int colour = 0; colour < 3; ++colour) {
      model.basis[k][colour] = axes[k][colour] / length * gains[colour];
      model.inverse[colour][k] = axes[k][colour] / length / gains[colour];
    }
  }
}

// Gains, with a mean square of one, that make white noise equally strong in the three colours.
std::array<float, 3> equalizing_gains(Compute& compute, const Image& image,
                                      const ImageStatistics& range) {
  constexpr ColourBasis kColours = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const std::vector<NoiseSample> all = sample_noise(compute, image, range, kColours, 1000);
  Samples white;
  for (const NoiseSample& sample : all) {
    float excess = 0;
    for (const auto& bands : sample.channels) excess += bands.middle - kWhiteEnough * bands.fine;
    if (excess < 0) white.push_back(&sample);
  }
  std::array<float, 3> gains{1, 1, 1};
  if (white.size() <= all.size() / 10) return gains;
  const std::array fine = median_bands(white, &NoiseSample::Bands::fine);
  for (int colour = 0; colour < 3; ++colour) {
    gains[colour] = 1 / std::sqrt(fine[colour] + 0.01F * (fine[0] + fine[1] + fine[2]) + 1e-12F);
  }
  const float size = std::hypot(gains[0], gains[1], gains[2]) * std::numbers::inv_sqrt3_v<float>;
  for (float& gain : gains) gain /= size;
  return gains;
}

// Where a picture is blurred and has little detail beside the noise, as under a microscope,
// cleaning it at half size first gains up to 1.5 dB. A sharp photograph has a tenth or more of its
// coarse band's power in the low band, and would lose.
float share_at_half_size(std::span<const NoiseSample> samples) {
  NoiseSample::Bands sum;
  for (const NoiseSample& sample : samples) {
    sum.coarse += sample.channels[0].coarse;
    sum.low += sample.channels[0].low;
    sum.fine += sample.channels[0].fine;
  }
  if (sum.coarse <= sum.fine || sum.fine == 0) return 0;
  return 0.8F * ramp(sum.low / sum.fine, 2.5F, 1.6F) *
         ramp((sum.low - sum.fine) / (sum.coarse - sum.fine), 0.09F, 0.06F);
}

// A camera's chroma noise lies in blotches, under the fine band. It is measured where the luma is
// quiet, and believed as far as the luma there is noise. JPEG leaves most blocks with no chroma and
// a few with much, which quiet places miss, so it is at least a share of the luma's noise. It is at
// most the luma's quiet power, since more than that is coloured texture.
void add_correlated_chroma(const QuietPlaces& quiet, float luma, int channel, NoiseModel& model) {
  const auto level = [&](float NoiseSample::Bands::* band) {
    std::vector<float> powers;
    for (const NoiseSample* sample : quiet.samples) {
      powers.push_back(sample->channels[channel].*band / model.by_brightness(sample->brightness));
    }
    const float limit = 4 * quantile(powers, 0.6F);
    float sum = 0;
    for (const float power : powers) sum += std::min(power, limit);
    return sum / static_cast<float>(powers.size());
  };
  using Bands = NoiseSample::Bands;
  const float redness =
      (level(&Bands::coarse) + level(&Bands::low)) / (level(&Bands::fine) + 1e-30F);
  const float belief = luma / quiet.level * square(ramp(redness, 5, 12));
  const float half = std::min(quiet.level, std::max(0.85F * level(&Bands::coarse),
                                                    0.2F * luma * square(quiet.coarse_over_low)));
  const std::array powers = {
      2 * std::clamp(0.85F * level(&Bands::low), 0.2F * half, half), half,
      half * square(std::min({quiet.coarse_over_low, quiet.low_over_middle, 1.7F}))};
  const float white = model.variances[0][channel];
  for (int scale = 0; scale < NoiseModel::kScales; ++scale) {
    model.variances[scale][channel] += belief * std::max(0.0F, powers[scale] - white);
  }
}

void measure(std::span<const NoiseSample> samples, int channels, float brightest, float strength,
             NoiseModel& model) {
  const std::vector<Samples> bins = brightness_bins(samples);
  if (bins.empty()) return;
  const WhiteNoise white = measure_white_noise(samples, bins, model.by_brightness.top);
  const QuietPlaces quiet = find_quiet_places(bins, model.by_brightness.top);
  const float belief = square(share_of_noise(quiet, channels, brightest, strength));

  // Patches that are chosen for likeness share their blotches, so correlated noise acts as white
  // noise of more than its power: on real pairs the best is 1.3 to 1.6 times the low band's.
  const float boost = square(std::clamp(std::pow(quiet.low_over_middle, 0.7F), 1.0F, 1.7F));
  BrightnessCurve& curve = model.by_brightness;
  for (int step = 0; step <= BrightnessCurve::kSteps; ++step) {
    const float floor = white.luma.values[step];
    curve.values[step] = floor + belief * std::max(0.0F, boost * quiet.low.values[step] - floor);
  }
  const float luma = median(quiet.samples, [&](const auto& at) { return curve(at.brightness); });
  if (!(luma > 0)) return;
  for (float& value : curve.values) value = std::max(value / luma, 1e-4F);
  model.variances[0] = {luma, white.variances[1], white.variances[2]};
  const float correlated = belief * std::max(0.0F, quiet.level - white.variances[0]);
  // Blotches that are wider than a patch look like detail, until the picture is halved.
  model.variances[1][0] =
      0.4F * std::max(0.0F, luma - white.variances[0]) * ramp(quiet.low_over_middle, 1.3F, 1.55F);
  const float believed = std::min(white.variances[0] + correlated, quiet.level);
  for (int channel = 1; channel < channels; ++channel) {
    add_correlated_chroma(quiet, believed, channel, model);
  }

  // Each band holds about this share of all frequencies.
  const float ratio = square(quiet.low_over_middle);
  float sum = correlated * (0.3F + 0.4F / std::max(ratio, 1.0F));
  for (int channel = 0; channel < channels; ++channel) {
    sum += white.variances[channel];
    if (channel > 0) sum += 0.1F * (model.variances[0][channel] - white.variances[channel]);
  }
  model.deviation = std::sqrt(sum / static_cast<float>(channels));
  model.kind = correlated > white.variances[0] ? NoiseKind::kCorrelated : NoiseKind::kWhite;

  // A spectrum that is level until it ends is of white noise that was clipped and then compressed.
  // A camera's noise near black is no larger than the picture there, so it is not made up for.
  const float lost = correlated * ramp(quiet.low_over_middle, 1.55F, 1.3F);
  const float near_black =
      white.luma(2 * std::sqrt(white.variances[0])) / std::max(white.variances[0], 1e-30F);
  for (int colour = 0; colour < channels; ++colour) {
    float variance = 0;
    for (int k = 0; k < channels; ++k) {
      variance += square(model.inverse[colour][k]) * white.variances[k];
    }
    model.when_clipped[colour] = std::sqrt(std::min(2 * near_black, 1.0F) * variance + lost);
  }
}

}  // namespace

NoiseModel model_noise(Compute& compute, const Image& image, const ImageStatistics& range,
                       std::optional<double> deviation, double strength) {
  const float span = range.greatest - range.least;
  NoiseModel model;
  model.basis[0][0] = model.inverse[0][0] = 1;
  if (image.channels == 3) {
    set_basis(deviation ? std::array{1.0F, 1.0F, 1.0F} : equalizing_gains(compute, image, range),
              model);
  }
  const float white = model.basis[0][0] + model.basis[0][1] + model.basis[0][2];
  model.by_brightness.top = white;
  const auto count = static_cast<int>(std::clamp<std::size_t>(image.pixels() / 40, 1000, 8000));
  const std::vector<NoiseSample> samples =
      sample_noise(compute, image, range, model.basis, deviation ? 1000 : count);
  if (deviation) {
    model.kind = NoiseKind::kWhite;
    model.deviation = static_cast<float>(*deviation / span);
    std::fill_n(model.variances[0].begin(), image.channels, square(model.deviation));
    model.when_clipped.fill(model.deviation);
  } else {
    const float brightest = white * std::max(1.0F, std::max(range.greatest, -range.least) / span);
    measure(samples, image.channels, brightest, static_cast<float>(strength), model);
  }
  model.variances[1][0] =
      std::max(model.variances[1][0], share_at_half_size(samples) * model.variances[0][0]);
  for (auto& scale : model.variances) {
    for (float& variance : scale) variance *= square(static_cast<float>(strength));
  }
  return model;
}

}  // namespace lowdim
