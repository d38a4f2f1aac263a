#include "synthesis/synthesis_start.h"

#include <algorithm>
#include <cmath>

#include "lowdim/error.h"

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

void add_detail_noise(const CovarianceMap& map, double gain, Random& random,
                      std::span<float> picture) {
  const MatrixField::Shape& shape = map.matrices.shape();
  const MapSource& source = map.source;
  const int filters = map.banks.first.count;
  std::vector<float> noise(source.width);
  std::vector<float> deviations(shape.columns * static_cast<std::size_t>(source.channels));
  for (int y = 0; y < source.height; ++y) {
    random.fill_normal(noise, static_cast<float>(gain));
    for (int channel = 0; channel < source.channels; ++channel) {
      const std::span deviation =
          std::span(deviations).subspan(channel * deviations.size() / source.channels);
      for (int column = 0; y % map.settings.stride == 0 && column < shape.columns; ++column) {
        const int cell = y / map.settings.stride * shape.columns + column;
        float strongest = 0;
        float others = 0;
        for (int i = channel * filters; i < (channel + 1) * filters; ++i) {
          const float variance = std::max(map.matrices.at(cell, i, i), 0.0F);
          others += std::min(variance, strongest);
          strongest = std::max(variance, strongest);
        }
        deviation[column] = std::sqrt(others);
      }
      float* row = &picture[(static_cast<std::size_t>(channel) * source.height + y) * source.width];
      for (int x = 0; x < source.width; ++x)
        row[x] += deviation[x / map.settings.stride] * noise[x];
    }
  }
}

}  // namespace lowdim
