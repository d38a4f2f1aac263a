#include "synthesis/synthesis_start.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "compute/stencil.h"
#include "image/enlarge.h"
#include "lowdim/error.h"
#include "model/fovea.h"
#include "model/luminance.h"

namespace lowdim {
namespace {

void check_fits(std::string_view name, const Image& image, const MapSource& source) {
  if (image.width != source.width || image.height != source.height) {
    throw Error("the {} has {}x{} pixels, and the map is of {}x{}", name, image.width, image.height,
                source.width, source.height);
  }
  if (image.channels > source.channels) {
    throw Error("the {} is in colour, and the map is of a grey image", name);
  }
}

// Of all bands but the strongest, at each sample.
Image detail_deviations(const CovarianceMap& map) {
  const MatrixField::Shape& shape = map.matrices.shape();
  const int filters = map.banks.first.count;
  Image of_windows(shape.columns, shape.rows, map.source.channels);
  for (int channel = 0; channel < of_windows.channels; ++channel) {
    for (int cell = 0; cell < shape.cells(); ++cell) {
      float strongest = 0;
      float others = 0;
      for (int i = channel * filters; i < (channel + 1) * filters; ++i) {
        const float variance = std::max(map.matrices.at(cell, i, i), 0.0F);
        others += std::min(variance, strongest);
        strongest = std::max(variance, strongest);
      }
      of_windows.plane(channel)[cell] = std::sqrt(others);
    }
  }
  return interpolate_windows(map, of_windows);
}

// Adds one row of noise to each channel, at the channel's own deviations.
void add_row(const Image& deviations, int y, std::span<const float> noise,
             std::span<float> picture) {
  for (std::size_t at = y * noise.size(); at < picture.size(); at += deviations.pixels()) {
    for (std::size_t x = 0; x < noise.size(); ++x)
      picture[at + x] += deviations.values[at + x] * noise[x];
  }
}

}  // namespace

void SynthesisStart::check(const MapSource& source) const {
  if (mask) check_fits("mask", *mask, source);
  if (!image) return;
  check_fits("start", *image, source);
  // Further out its map would overflow, and it must be at another scale.
  const double reach = 1e4 * std::max({-source.least, source.greatest, 1e-4F});
  if (const ImageStatistics range = statistics(*image);
      !std::isfinite(range.deviation) || range.least < -reach || range.greatest > reach) {
    throw Error("the start's values run from {:g} to {:g}, and the map's image from {:g} to {:g}",
                range.least, range.greatest, source.least, source.greatest);
  }
}

void SynthesisStart::hold_fovea(const CovarianceMap& map) {
  Image values(map.source.width, map.source.height, map.source.channels);
  Image held = values;
  for (std::size_t i = 0; image && i < values.values.size(); ++i) {
    values.values[i] = value(i);
    held.values[i] = holds(i) ? 1 : 0;
  }
  Image white = map.fovea;
  std::ranges::fill(white.values, 1.0F);
  const Fovea fovea(map.layout());
  fovea.paste(map.fovea, values);
  fovea.paste(white, held);
  *this = {std::move(values), std::move(held)};
}

// Behind a photograph that moves ten pixels a frame, this halves the steps to a mismatch of 0.02.
std::optional<Image> shares_to_keep(Compute& compute, const CovarianceMap& last,
                                    const CovarianceMap& next) {
  constexpr float kMismatchAtOneHalf = 0.15F;
  const auto sizes = [](const CovarianceMap& map) {
    const MatrixField::Shape& shape = map.matrices.shape();
    return std::tuple(shape.rows, shape.columns, shape.order, shape.diagonal);
  };
  if (sizes(last) != sizes(next)) return std::nullopt;
  Image shares = mismatch_by_window(compute, last.matrices, next.matrices);
  for (float& value : shares.values) {
    const float change = value / kMismatchAtOneHalf;
    value = 1 / (1 + change * change);
  }
  return shares;
}

void add_detail_noise(Compute& compute, const CovarianceMap& map, double gain, Random& random,
                      std::span<float> picture) {
  const Image deviations = detail_deviations(map);
  const std::size_t width = deviations.width;
  std::vector<float> noise(deviations.pixels());
  for (std::size_t at = 0; at < noise.size(); at += width)
    random.fill_normal({&noise[at], width}, static_cast<float>(gain));
  // Within a band a photograph's power falls with frequency, and wide windows keep the noise's own
  // slope. Under a window of 256, white noise left 0.72 of the power from 1/8 to 1/4 cycle a pixel.
  if (map.settings.scales > 1 && !map.settings.foveation) {
    const std::vector<float> white = noise;
    Stencil(compute, Stencil::pictures(deviations.height, deviations.width, 1), 0.18)
        .apply(white.data(), noise.data());
  }
  for (int y = 0; y < deviations.height; ++y)
    add_row(deviations, y, {&noise[y * width], width}, picture);
}

// With windows 0.7 times as long as their distance and two scales, the octave below the coarsest
// band had 0.17 of its power, and has about half with this gain. More would blotch a calm sea.
void add_coarse_noise(const CovarianceMap& map, Random& random, std::span<float> picture) {
  constexpr float kGain = 2.2F;
  const Foveation& foveation = *map.settings.foveation;
  const Image deviations = detail_deviations(map);
  std::vector<float> line(deviations.width);
  std::vector<float> work(deviations.width);
  for (int step = 4; step < std::max(deviations.width, deviations.height); step *= 2) {
    Image noise(ceil_div(deviations.width, step), ceil_div(deviations.height, step));
    random.fill_normal(noise.values, kGain);
    for (int y = 0; y < deviations.height; ++y) {
      enlarge_row(noise, step, step, y, line, work.data());
      for (int x = 0; x < deviations.width; ++x) {
        const double width = foveation.scaling / 2 * std::hypot(x - foveation.x, y - foveation.y);
        line[x] *= static_cast<float>(std::clamp(width / step - 1, 0.0, 1.0));
      }
      add_row(deviations, y, line, picture);
    }
  }
}

}  // namespace lowdim
