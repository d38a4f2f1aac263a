#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "denoise/brightness_curve.h"
#include "denoise/noise_samples.h"

// Tells noise from detail, in a picture's samples.
namespace lowdim {

using Samples = std::vector<const NoiseSample*>;

// The most that the middle band has over the fine one in a sample of white noise. Seven in eight
// such samples pass.
inline constexpr float kWhiteEnough = 1.25F;

inline float square(float value) { return value * value; }

// Zero up to `from`, and one from `to`, which may be the smaller.
inline float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

float quantile(std::vector<float> values, float share);
float median(const Samples& samples, const std::function<float(const NoiseSample&)>& value);
std::array<float, 3> median_bands(const Samples& samples, float NoiseSample::Bands::* band);

// The samples that are not painted, in equal ranges of brightness. A sparse range joins the next
// darker.
std::vector<Samples> brightness_bins(std::span<const NoiseSample> samples);

// The noise that reaches the highest frequencies, where a photograph has least.
struct WhiteNoise {
  std::array<float, 3> variances;
  BrightnessCurve luma;
};
WhiteNoise measure_white_noise(std::span<const NoiseSample> samples,
                               const std::vector<Samples>& bins, float top);

// The quietest fifth of each bin. What they hold is correlated noise, or the finest texture.
struct QuietPlaces {
  Samples samples;
  BrightnessCurve low;  // the luma's power in the low band
  float level = 0;      // the same, over all bins

  // Ratios of amplitudes in the luma.
  float coarse_over_low = 1;
  float low_over_middle = 1;
  float spread = 1;  // between quiet samples of one brightness and the very quietest
};
QuietPlaces find_quiet_places(const std::vector<Samples>& bins, float top);

// How much of their luma's amplitude, above the white noise, to take as noise: from 0 to 1.
// `brightest` is the largest luma from true black. More `strength` lessens the doubt.
float share_of_noise(const QuietPlaces& quiet, int channels, float brightest, float strength);

}  // namespace lowdim
