#include "model/luminance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "image/enlarge.h"

namespace lowdim {
namespace {

std::vector<double> filter_sums(const FilterBank& bank) {
  std::vector<double> sums(bank.count);
  for (int i = 0; i < bank.count; ++i) {
    sums[i] = std::reduce(bank.filter(i).begin(), bank.filter(i).end(), 0.0);
  }
  return sums;
}

// The responses that a constant image of one gives, from `first` on in the first channel.
struct LevelResponses {
  std::vector<double> values;
  int first = 0;
};

// In a stack, those to the plane of the first layer's strongest low-pass variance.
LevelResponses level_responses(const CovarianceMap& map) {
  const std::vector<double> sums = filter_sums(map.banks.first);
  if (!map.banks.second) return {sums};
  const auto strongest =
      std::ranges::max_element(sums, {}, [](double sum) { return std::abs(sum); });
  const int filter = static_cast<int>(strongest - sums.begin());
  const int entry = map.matrices.shape().diagonal
                        ? filter
                        : MatrixField::Shape{.order = map.banks.first.count}.entry(filter, filter);
  LevelResponses responses{filter_sums(*map.banks.second),
                           entry * map.source.channels * map.banks.second->count};
  for (double& value : responses.values) value *= std::abs(*strongest);
  return responses;
}

// The least-squares x of each window, over the entries that the map has.
Image window_levels(const CovarianceMap& map, int channel, const LevelResponses& responses) {
  const MatrixField::Shape& shape = map.matrices.shape();
  const std::vector<double>& sums = responses.values;
  const int count = static_cast<int>(sums.size());
  const int first = responses.first + channel * count;
  std::vector<double> projections(shape.cells());
  double norm = 0;
  for (int i = 0; i < count; ++i) {
    for (int j = i; j < (shape.diagonal ? i + 1 : count); ++j) {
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
  const LevelResponses responses = level_responses(map);
  const std::vector<double>& sums = responses.values;
  if (std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) <
      0.1 * std::pow(gain(map.banks), 2)) {
    std::ranges::fill(image.values, static_cast<float>(source.mean + source.offset));
    return image;
  }
  for (int channel = 0; channel < source.channels; ++channel) {
    const Image levels = window_levels(map, channel, responses);
    std::vector<float> work(levels.width);
    for (int y = 0; y < image.height; ++y) {
      enlarge_row(levels, map.cell_side(), map.cell_side(), y,
                  std::span(&image.at(y, 0, channel), image.width), work.data());
    }
  }
  return image;
}

}  // namespace lowdim
