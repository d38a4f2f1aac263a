#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "compute/random.h"
#include "lowdim/image.h"
#include "model/filter_bank.h"

// Inputs and comparisons that several tests share.
namespace lowdim::test {

inline std::vector<float> normal(std::size_t count, std::uint64_t seed, float deviation = 1) {
  std::vector<float> values(count);
  Random(seed).fill_normal(values, deviation);
  return values;
}

inline FilterBank random_bank(int filters, int kernel, std::uint64_t seed = 1) {
  FilterBank bank(filters, kernel);
  bank.taps = normal(bank.taps.size(), seed, 1 / std::sqrt(static_cast<float>(bank.taps.size())));
  return bank;
}

// Overlapping discs of all sizes, with a little grain: the "dead leaves" likeness of a photograph.
inline Image leaves(int width, int height, int channels = 1, std::uint64_t seed = 1) {
  Image image(width, height, channels);
  std::ranges::fill(image.values, 0.5F);
  Random random(seed);
  for (int disc = 1; disc <= width * height / 40; ++disc) {
    const double radius = 0.5 * std::max(width, height) / std::sqrt(disc);
    const double left = width * random.uniform();
    const double top = height * random.uniform();
    const double level = 0.1 + 0.7 * random.uniform();
    for (int channel = 0; channel < channels; ++channel) {
      const double tinted = level + 0.1 * random.uniform();
      for (int y = std::max(0.0, top - radius - 1); y < std::min<double>(height, top + radius + 1);
           ++y) {
        for (int x = std::max(0.0, left - radius - 1);
             x < std::min<double>(width, left + radius + 1); ++x) {
          const double cover = std::clamp(radius - std::hypot(x - left, y - top), 0.0, 1.0);
          image.at(y, x, channel) += static_cast<float>(cover * (tinted - image.at(y, x, channel)));
        }
      }
    }
  }
  const std::vector<float> grain = normal(image.values.size(), seed, 0.005F);
  std::ranges::transform(image.values, grain, image.values.begin(), std::plus());
  return image;
}

// The largest difference, as a share of the largest expected value. NaN counts as infinite.
template <class Actual, class Expected>
double worst_error(const Actual& actual, const Expected& expected) {
  if (std::size(actual) != std::size(expected)) return INFINITY;
  double worst = 0;
  double largest = 1e-30;
  for (std::size_t i = 0; i < std::size(expected); ++i) {
    if (!std::isfinite(actual[i])) return INFINITY;
    worst = std::max(worst, std::abs(double{actual[i]} - expected[i]));
    largest = std::max(largest, std::abs(double{expected[i]}));
  }
  return worst / largest;
}

// How far a gradient is from central differences along itself and some random directions, as a
// share of the steepest slope.
inline double gradient_error(const std::function<double(const std::vector<float>&)>& function,
                             const std::vector<float>& point, const std::vector<float>& gradient,
                             double step) {
  const double steepest = std::sqrt(energy(gradient));
  double worst = 0;
  for (int trial = 0; trial < 6; ++trial) {
    const std::vector<float> direction = trial == 0 ? gradient : normal(point.size(), trial);
    const double length = step / std::sqrt(energy(direction));
    std::vector<float> ahead = point;
    std::vector<float> behind = point;
    double predicted = 0;
    for (std::size_t i = 0; i < point.size(); ++i) {
      ahead[i] += static_cast<float>(length * direction[i]);
      behind[i] -= static_cast<float>(length * direction[i]);
      predicted += gradient[i] * (double{ahead[i]} - behind[i]);
    }
    const double error =
        std::abs(function(ahead) - function(behind) - predicted) / (2 * step * steepest);
    worst = std::isfinite(error) ? std::max(worst, error) : INFINITY;
  }
  return worst;
}

}  // namespace lowdim::test
