#include "lowdim/model/luminance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lowdim {
namespace {

// The least-squares x of each window, over the entries that the map has.
std::vector<float> window_levels(const CovarianceMap& map, int channel,
                                 const std::vector<double>& sums) {
  const MatrixField::Shape& shape = map.matrices.shape();
  const int first = channel * map.bank.count;
  std::vector<double> projections(shape.cells());
  double norm = 0;
  for (int i = 0; i < map.bank.count; ++i) {
    for (int j = i; j < (shape.diagonal ? i + 1 : map.bank.count); ++j) {
      const double weight = sums[i] * sums[j];
      const float* entries = map.matrices.plane(shape.entry(first + i, first + j));
      for (int cell = 0; cell < shape.cells(); ++cell) projections[cell] += weight * entries[cell];
      norm += weight * weight;
    }
  }
  std::vector<float> levels(shape.cells());
  std::ranges::transform(projections, levels.begin(), [&](double projection) {
    return static_cast<float>(std::sqrt(std::max(projection, 0.0) / norm));
  });
  return levels;
}

// The two windows between whose centres a pixel lies.
struct Between {
  int before;
  int after;
  float fraction;
};

Between locate(int pixel, int stride, int cells) {
  const double position = std::clamp((pixel + 0.5) / stride - 0.5, 0.0, cells - 1.0);
  const int before = static_cast<int>(position);
  return {before, std::min(before + 1, cells - 1), static_cast<float>(position - before)};
}

void interpolate(const std::vector<float>& levels, const CovarianceMap& map, int channel,
                 Image& image) {
  const MatrixField::Shape& shape = map.matrices.shape();
  std::vector<Between> columns(image.width);
  for (int x = 0; x < image.width; ++x) columns[x] = locate(x, map.settings.stride, shape.columns);
  std::vector<float> line(shape.columns);
  for (int y = 0; y < image.height; ++y) {
    const auto [above, below, down] = locate(y, map.settings.stride, shape.rows);
    for (int cell = 0; cell < shape.columns; ++cell) {
      line[cell] = (1 - down) * levels[above * shape.columns + cell] +
                   down * levels[below * shape.columns + cell];
    }
    std::ranges::transform(columns, &image.at(y, 0, channel), [&](const Between& x) {
      return (1 - x.fraction) * line[x.before] + x.fraction * line[x.after];
    });
  }
}

}  // namespace

Image luminance(const CovarianceMap& map) {
  const MapSource& source = map.source;
  Image image(source.width, source.height, source.channels);
  std::vector<double> sums;
  for (int i = 0; i < map.bank.count; ++i) {
    sums.push_back(std::reduce(map.bank.filter(i).begin(), map.bank.filter(i).end(), 0.0));
  }
  const double gain = std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
  if (gain < 0.1 * energy(map.bank.taps)) {
    std::ranges::fill(image.values, static_cast<float>(source.mean + source.offset));
    return image;
  }
  for (int channel = 0; channel < source.channels; ++channel) {
    interpolate(window_levels(map, channel, sums), map, channel, image);
  }
  return image;
}

}  // namespace lowdim
