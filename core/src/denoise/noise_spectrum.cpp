#include "denoise/noise_spectrum.h"

#include <cmath>

namespace lowdim {
namespace {

using Bands = NoiseSample::Bands;
using Measure = std::function<float(const NoiseSample&)>;

constexpr int kMostBins = 8;
constexpr std::size_t kLeastInBin = 20;

float quantile_of(const Samples& samples, float share, const Measure& value) {
  std::vector<float> values;
  for (const NoiseSample* sample : samples) values.push_back(value(*sample));
  return quantile(std::move(values), share);
}

float brightness_of(const NoiseSample& sample) { return sample.brightness; }

float amplitude_ratio(const Samples& samples, float Bands::* over, float Bands::* under) {
  return std::sqrt(median(samples, [&](const NoiseSample& sample) {
    return sample.channels[0].*over / (sample.channels[0].*under + 1e-30F);
  }));
}

// About `count` samples with the least values.
Samples least(Samples samples, std::size_t count, const Measure& value) {
  const float share = static_cast<float>(count) / static_cast<float>(samples.size());
  const float limit = quantile_of(samples, std::min(share, 1.0F), value);
  std::erase_if(samples, [&](const NoiseSample* sample) { return value(*sample) > limit; });
  return samples;
}

struct Knot {
  float brightness;
  float power;
};

// Level before the first knot, and with the given slope after the last.
BrightnessCurve through(const std::vector<Knot>& knots, float top, float last_slope = 0) {
  BrightnessCurve curve;
  curve.top = top;
  for (int step = 0; step <= BrightnessCurve::kSteps; ++step) {
    const float at = curve.brightness(step);
    const auto next = std::ranges::upper_bound(knots, at, {}, &Knot::brightness);
    if (next == knots.begin()) {
      curve.values[step] = next->power;
    } else {
      const Knot last = next[-1];
      const float slope = next == knots.end()
                              ? last_slope
                              : (next->power - last.power) / (next->brightness - last.brightness);
      curve.values[step] = last.power + slope * (at - last.brightness);
    }
  }
  return curve;
}

float fine_luma(const NoiseSample& sample) { return sample.channels[0].fine; }

// Samples are chosen for a level spectrum and not for being quiet, and the upper of them decide, so
// that a quiet strip or caption is outvoted. They go into `white`. There are
// no knots unless some bin is a quarter white.
std::vector<Knot> white_knots(const std::vector<Samples>& bins, Samples& white) {
  struct Evidence {
    Knot knot;
    float share;
    float bound;  // on the noise, in a bin that is not white
  };
  std::vector<Evidence> found;
  for (const Samples& bin : bins) {
    Samples level = bin;
    std::erase_if(level, [](const NoiseSample* sample) {
      return sample->channels[0].middle >= kWhiteEnough * sample->channels[0].fine;
    });
    // In a bin that has some fine detail, a low band that is not level gives more of it away.
    if (4 * level.size() < 3 * bin.size()) {
      std::erase_if(level, [](const NoiseSample* sample) {
        return sample->channels[0].low >= 1.8F * sample->channels[0].fine;
      });
    }
    if (!level.empty()) {
      const float strip = quantile_of(level, 0.75F, fine_luma) / 8;
      std::erase_if(level, [&](const NoiseSample* sample) { return fine_luma(*sample) < strip; });
    }
    Evidence& evidence =
        found.emplace_back(Knot{median(bin, brightness_of), 0}, 0, 1.3F * median(bin, fine_luma));
    if (level.size() < kLeastInBin / 2) continue;
    // Of samples that pass, this quantile is 1.06 times the variance, and a photograph adds 0.01.
    evidence.knot.power = quantile_of(level, 0.6F, fine_luma) / 1.07F;
    evidence.share = static_cast<float>(level.size()) / static_cast<float>(bin.size());
    if (evidence.share >= 0.25F) white.insert(white.end(), level.begin(), level.end());
  }
  std::vector<Knot> knots;
  if (white.empty()) return knots;
  const float usual = quantile_of(white, 0.6F, fine_luma) / 1.07F;
  for (const auto& [knot, share, bound] : found) {
    // Where few samples pass, faint texture passes with them. A small difference is chance.
    const float own =
        ramp(share, 0.25F, 0.6F) * ramp(std::abs(knot.power / usual - 1), 0.15F, 0.35F);
    if (share >= 0.25F || bound < usual) {
      knots.push_back({knot.brightness, std::min(std::lerp(usual, knot.power, own), bound)});
    }
  }
  return knots;
}

}  // namespace

float quantile(std::vector<float> values, float share) {
  const auto at = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

float median(const Samples& samples, const Measure& value) {
  return quantile_of(samples, 0.5F, value);
}

std::array<float, 3> median_bands(const Samples& samples, float Bands::* band) {
  std::array<float, 3> medians{};
  for (int k = 0; k < 3; ++k) {
    medians[k] = median(samples, [&](const NoiseSample& at) { return at.channels[k].*band; });
  }
  return medians;
}

std::vector<Samples> brightness_bins(std::span<const NoiseSample> samples) {
  Samples telling;
  for (const NoiseSample& sample : samples) {
    if (!sample.painted) telling.push_back(&sample);
  }
  if (telling.size() <= samples.size() / 20) return {};
  const int count = std::clamp(static_cast<int>(telling.size() / (2 * kLeastInBin)), 1, kMostBins);
  if (count == 1) return {telling};
  const float darkest = quantile_of(telling, 0.005F, brightness_of);
  const float width = (quantile_of(telling, 0.995F, brightness_of) - darkest) / count + 1e-6F;
  std::vector<Samples> bins(count);
  for (const NoiseSample* sample : telling) {
    const auto bin = static_cast<int>((sample->brightness - darkest) / width);
    bins[std::clamp(bin, 0, count - 1)].push_back(sample);
  }
  for (int bin = count - 1; bin > 0; --bin) {
    if (bins[bin].size() >= kLeastInBin) continue;
    bins[bin - 1].insert(bins[bin - 1].end(), bins[bin].begin(), bins[bin].end());
  }
  std::erase_if(bins, [](const Samples& bin) { return bin.size() < kLeastInBin; });
  return bins;
}

WhiteNoise measure_white_noise(std::span<const NoiseSample> samples,
                               const std::vector<Samples>& bins, float top) {
  Samples white;
  std::vector<Knot> knots = white_knots(bins, white);
  float belief = 1;
  if (knots.empty()) {
    // Detail covers the noise everywhere, so the smoothest places give a bound (after Ponomarenko
    // and others, 2007). They are chosen on bands whose noise is independent of the fine band's.
    for (const NoiseSample& sample : samples) white.push_back(&sample);
    const auto painted = std::ranges::count_if(samples, &NoiseSample::painted);
    if (4 * painted < std::ssize(samples)) {
      std::erase_if(white, [](const NoiseSample* sample) { return sample->painted; });
    }
    white = least(white, 12 + white.size() / 50,
                  [](const auto& at) { return at.channels[0].low + at.channels[0].middle; });
    // The steeper their spectrum, the more of even this is detail, unless it levels off at the top.
    belief =
        std::min(1.0F, square(2.5F * square(amplitude_ratio(white, &Bands::fine, &Bands::low))));
    const float top_slope = amplitude_ratio(white, &Bands::fine, &Bands::finest);
    const float level = std::min(1.0F, amplitude_ratio(white, &Bands::fine, &Bands::middle));
    belief = std::max(belief, level * ramp(top_slope, 1.15F, 1.08F));
    knots.push_back({0, belief * median_bands(white, &Bands::fine)[0]});
  }
  // The variance of photon counts goes on rising past the brightest square.
  const float rise = std::max(0.0F, knots.back().power - knots.front().power);
  const float run = knots.back().brightness - knots.front().brightness;
  std::array variances = median_bands(white, &Bands::fine);
  for (float& variance : variances) variance *= belief;
  return {variances, through(knots, top, run > 0 ? rise / run : 0)};
}

QuietPlaces find_quiet_places(const std::vector<Samples>& bins, float top) {
  const auto low = [](const NoiseSample& sample) { return sample.channels[0].low + 1e-30F; };
  QuietPlaces quiet;
  std::vector<Knot> knots;
  std::vector<float> kurtoses;
  std::vector<float> powers;   // of its bin, for each quiet sample
  std::vector<float> spreads;  // likewise
  for (const Samples& bin : bins) {
    const Samples chosen = least(bin, std::max<std::size_t>(8, bin.size() / 5), [](const auto& at) {
      return at.channels[0].low + at.channels[0].coarse / 4;
    });
    quiet.samples.insert(quiet.samples.end(), chosen.begin(), chosen.end());
    knots.push_back({median(chosen, brightness_of), median(chosen, low)});
    kurtoses.push_back(median(chosen, &NoiseSample::kurtosis));
    powers.resize(quiet.samples.size(), knots.back().power);
    spreads.resize(powers.size(), quantile_of(bin, 0.12F, low) / quantile_of(bin, 0.03F, low));
  }
  quiet.coarse_over_low = amplitude_ratio(quiet.samples, &Bands::coarse, &Bands::low);
  quiet.low_over_middle = amplitude_ratio(quiet.samples, &Bands::low, &Bands::middle);
  quiet.spread = std::sqrt(quantile(spreads, 0.5F));

  // A bin that is not Gaussian holds edges, or what JPEG left of the noise. It has little say in
  // the level, and takes its own from the others. Loud bins are the likelier to hold texture.
  const float typical = quantile(powers, 0.3F);
  double sum = 0;
  double weights = 0;
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const double weight = static_cast<double>(bins[i].size()) *
                          std::exp(-3.0 * std::max(0.0F, kurtoses[i] - 3.1F)) /
                          std::sqrt(std::max(knots[i].power, typical));
    sum += weight * std::log(knots[i].power);
    weights += weight;
  }
  quiet.level = static_cast<float>(std::exp(sum / weights));
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const float own = std::pow(knots[i].power / quiet.level, ramp(kurtoses[i], 3.9F, 3.3F));
    knots[i].power = quiet.level * std::clamp(own, 0.5F, 2.5F);
  }
  quiet.low = through(knots, top);
  return quiet;
}

// Each doubt starts where noisy photographs end, and counts one for each step into the range of
// clean ones. The doubts' sum limits how strong the noise may be, so a mistake costs little.
float share_of_noise(const QuietPlaces& quiet, int channels, float brightest, float strength) {
  const Samples& samples = quiet.samples;
  const auto past = [](float value, float start, float step) {
    return std::max(0.0F, (value - start) / step);
  };
  // Noise is Gaussian, levels off towards low frequencies, and is the same at one brightness.
  float support = 0;
  float doubt = past(median(samples, &NoiseSample::kurtosis), 3.4F, 0.5F) +
                past(quiet.coarse_over_low, 1.6F, 0.25F) + past(quiet.spread, 1.2F, 0.12F);
  if (channels == 3) {
    // It has blotches of colour, which do not follow the luma as a shaded surface's colour does.
    const float chroma = std::sqrt(median(samples, [](const NoiseSample& sample) {
      const auto& [luma, u, v] = sample.channels;
      return std::max(0.0F, u.coarse - u.fine + v.coarse - v.fine) / (2 * luma.low + 1e-30F);
    }));
    const float correlation = median(samples, &NoiseSample::correlation);
    doubt += past(correlation, 0.12F, 0.06F) + past(chroma, 0.35F, -0.08F);
    support = ramp(chroma, 0.45F, 0.7F) * ramp(correlation, 0.11F, 0.07F);
  } else {
    doubt += past(quiet.low_over_middle, 1.4F, 0.5F);
  }
  // A spectrum that falls onto a high, level floor is of texture under white noise.
  doubt += 3 * ramp(quiet.low_over_middle, 1.2F, 1.45F) *
           ramp(amplitude_ratio(samples, &Bands::finest, &Bands::low), 0.13F, 0.25F) *
           ramp(amplitude_ratio(samples, &Bands::fine, &Bands::finest), 1.3F, 1.15F);
  // A few samples cannot show any of this.
  doubt += 5 * ramp(static_cast<float>(samples.size()), 60, 20);
  doubt /= std::max(strength, 1.0F);

  const float strongest = 0.09F * brightest * std::exp(-0.7F * past(doubt - support, 0.5F, 1));
  return std::min(1.0F, strongest / std::sqrt(quiet.level)) * ramp(doubt - 3 * support, 5, 3.5F) *
         ramp(amplitude_ratio(samples, &Bands::middle, &Bands::fine), 1.12F, 1.3F);
}

}  // namespace lowdim
