#include "model/luminance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "image/enlarge.h"
#include "model/fovea.h"

namespace lowdim {
namespace {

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
void window_levels(const CovarianceMap& map, int channel, const LevelResponses& responses,
                   std::span<float> levels) {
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
  std::ranges::transform(projections, levels.begin(), [&](double projection) {
    return static_cast<float>(std::sqrt(std::max(projection, 0.0) / norm));
  });
}

void interpolate_foveated(const FoveatedWindows& windows, const Image& of_windows, Image& image) {
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      float total = 0;
      windows.for_neighbours(windows.place(x, y), [&](int window, double weight) {
        const auto share = static_cast<float>(weight + 1e-6);  // in case it is the only one
        for (int channel = 0; channel < image.channels; ++channel) {
          image.at(y, x, channel) += share * of_windows.plane(channel)[window];
        }
        total += share;
      });
      for (int channel = 0; total > 0 && channel < image.channels; ++channel) {
        image.at(y, x, channel) /= total;
      }
    }
  }
}

}  // namespace

Image interpolate_windows(const CovarianceMap& map, const Image& of_windows) {
  Image image(map.source.width, map.source.height, of_windows.channels);
  if (map.settings.foveation) {
    interpolate_foveated(map.layout().foveated_windows(), of_windows, image);
    return image;
  }
  Image plane(of_windows.width, of_windows.height);
  std::vector<float> work(plane.width);
  for (int channel = 0; channel < image.channels; ++channel) {
    std::ranges::copy(of_windows.plane(channel), plane.values.begin());
    for (int y = 0; y < image.height; ++y) {
      enlarge_row(plane, map.cell_side(), map.cell_side(), y,
                  std::span(&image.at(y, 0, channel), image.width), work.data());
    }
  }
  return image;
}

Image luminance(const CovarianceMap& map) {
  const MapSource& source = map.source;
  const LevelResponses responses = level_responses(map);
  const std::vector<double>& sums = responses.values;
  Image levels(map.matrices.shape().columns, map.matrices.shape().rows, source.channels);
  if (std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) <
      0.1 * std::pow(gain(map.banks), 2)) {
    std::ranges::fill(levels.values, static_cast<float>(source.mean + source.offset));
  } else {
    for (int channel = 0; channel < source.channels; ++channel) {
      window_levels(map, channel, responses, levels.plane(channel));
    }
  }
  Image image = interpolate_windows(map, levels);
  if (map.settings.foveation) Fovea(map.layout()).paste(map.fovea, image, source.offset);
  return image;
}

void check_luminance(CovarianceMap& map, double measured) {
  if (std::abs(mean_luminance(map) - measured) > 2e-3 * measured) map.source.deviation.reset();
}

}  // namespace lowdim
