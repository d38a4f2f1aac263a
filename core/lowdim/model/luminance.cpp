#include "lowdim/model/luminance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lowdim/image/enlarge.h"

namespace lowdim {
namespace {

// The least-squares x of each window, over the entries that the map has.
Image window_levels(const CovarianceMap& map, int channel, const std::vector<double>& sums) {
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
  Image levels(shape.columns, shape.rows);
  std::ranges::transform(projections, levels.values.begin(), [&](double projection) {
    return static_cast<float>(std::sqrt(std::max(projection, 0.0) / norm));
  });
  return levels;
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
    const Image levels = window_levels(map, channel, sums);
    std::vector<float> work(levels.width);
    for (int y = 0; y < image.height; ++y) {
      enlarge_row(levels, map.settings.stride, map.settings.stride, y,
                  std::span(&image.at(y, 0, channel), image.width), work.data());
    }
  }
  return image;
}

}  // namespace lowdim
