#include "views/local_correlation.h"

#include <algorithm>
#include <cmath>

#include "image/noise.h"

namespace lowdim {

FilterBank derivative_pair(double sigma) {
  const int radius = static_cast<int>(std::ceil(3.5 * sigma));
  FilterBank bank(2, 2 * radius + 1);
  const std::vector<float> profile = gaussian(bank.size, sigma);
  for (int row = 0; row < bank.size; ++row) {
    for (int column = 0; column < bank.size; ++column) {
      const float tap = static_cast<float>(radius - column) * profile[row] * profile[column];
      bank.filter(0)[row * bank.size + column] = tap;
      bank.filter(1)[column * bank.size + row] = tap;
    }
  }
  const double norm = std::sqrt(energy(bank.filter(0)));
  for (float& tap : bank.taps) tap = static_cast<float>(tap / norm);
  return bank;
}

FilterBank phase_scrambled(const FilterBank& bank, Random& random) {
  FilterBank result(bank.count, 2 * bank.size - 1);
  for (int i = 0; i < bank.count; ++i) {
    Image filter(result.size, result.size);
    for (int row = 0; row < bank.size; ++row) {
      std::copy_n(&bank.filter(i)[row * bank.size], bank.size, &filter.at(row, 0));
    }
    std::ranges::copy(with_random_phases(filter, random).values, result.filter(i).begin());
  }
  return result;
}

std::vector<Image> filter_responses(const Image& image, const FilterBank& bank) {
  const int margin = bank.size - 1;
  const AxisSources rows = mirrored_axis(image.height, -(bank.size / 2), image.height + margin);
  const AxisSources columns = mirrored_axis(image.width, -(bank.size / 2), image.width + margin);
  std::vector<Image> responses(bank.count, Image(image.width, image.height));
  std::vector<float> line(columns.size());
  // Each extended line is added to the rows of responses that see it.
  for (int at = 0; at < image.height + margin; ++at) {
    std::ranges::transform(columns, line.begin(), [&](int x) { return image.at(rows[at], x); });
    for (int row = std::max(0, at - margin); row <= std::min(at, image.height - 1); ++row) {
      for (int i = 0; i < bank.count; ++i) {
        const float* taps = &bank.filter(i)[(row + margin - at) * bank.size];
        float* sums = &responses[i].at(row, 0);
        for (int shift = 0; shift <= margin; ++shift) {
          const float tap = taps[margin - shift];
          for (int x = 0; x < image.width; ++x) sums[x] += tap * line[x + shift];
        }
      }
    }
  }
  return responses;
}

double elongation(double xx, double xy, double yy) {
  return xx + yy > 0 ? std::min(std::hypot(xx - yy, 2 * xy) / (xx + yy), 1.0) : 0;
}

LocalCorrelation local_correlation(const CovarianceMap& map) {
  const MatrixField& matrices = map.matrices;
  // Responses below this are the rounding of the pixels.
  const double flat = std::pow(1e-5 * (map.source.greatest + map.source.offset), 2);
  LocalCorrelation result{Image(matrices.shape().columns, matrices.shape().rows), {}, {}};
  for (int cell = 0; cell < matrices.shape().cells(); ++cell) {
    const double first = matrices.at(cell, 0, 0);
    const double second = matrices.at(cell, 1, 1);
    const double shared = matrices.at(cell, 0, 1);
    if (std::max(first, second) <= flat) continue;
    result.elongations.push_back(static_cast<float>(elongation(first, shared, second)));
    if (std::min(first, second) <= flat) continue;
    const double magnitude = std::abs(shared) / std::sqrt(first * second);
    result.picture.values[cell] = static_cast<float>(std::min(magnitude, 1.0));
    result.magnitudes.push_back(result.picture.values[cell]);
  }
  return result;
}

}  // namespace lowdim
