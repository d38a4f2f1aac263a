#include "synthesis/synthesis_start.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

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

void add_detail_noise(const CovarianceMap& map, double gain, Random& random,
                      std::span<float> picture) {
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
  const Image deviations = interpolate_windows(map, of_windows);
  std::vector<float> noise(deviations.width);
  for (int y = 0; y < deviations.height; ++y) {
    random.fill_normal(noise, static_cast<float>(gain));
    for (std::size_t at = y * noise.size(); at < picture.size(); at += deviations.pixels()) {
      for (std::size_t x = 0; x < noise.size(); ++x)
        picture[at + x] += deviations.values[at + x] * noise[x];
    }
  }
}

}  // namespace lowdim
