#include "views/histogram.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace lowdim {
namespace {

std::optional<int> find_bin(float value, float low, float high, int bins) {
  if (!(value >= low && value <= high && low < high)) return std::nullopt;
  const auto bin = static_cast<int>((value - low) / (high - low) * static_cast<float>(bins));
  return std::min(bin, bins - 1);
}

std::vector<float> shares(const std::vector<int>& counts, std::size_t total) {
  const auto whole = static_cast<float>(std::max<std::size_t>(total, 1));
  std::vector<float> result(counts.begin(), counts.end());
  for (float& count : result) count /= whole;
  return result;
}

}  // namespace

std::vector<float> histogram(std::span<const float> values, float low, float high, int bins) {
  std::vector<int> counts(bins);
  for (const float value : values) {
    if (const std::optional bin = find_bin(value, low, high, bins)) ++counts[*bin];
  }
  return shares(counts, values.size());
}

Image joint_histogram(std::span<const float> across, std::span<const float> down, float limit,
                      int bins) {
  Image result(bins, bins);
  std::vector<int> counts(result.pixels());
  for (std::size_t i = 0; i < across.size(); ++i) {
    const std::optional column = find_bin(across[i], -limit, limit, bins);
    const std::optional row = find_bin(down[i], -limit, limit, bins);
    if (row && column) ++counts[*row * bins + *column];
  }
  result.values = shares(counts, across.size());
  return result;
}

std::vector<float> gaussian_histogram(double deviation, float limit, int bins) {
  const auto above = [&](int edge) {
    return std::erfc(limit * (2.0 * edge / bins - 1) / (std::numbers::sqrt2 * deviation)) / 2;
  };
  std::vector<float> result(bins);
  for (int bin = 0; bin < bins && deviation > 0; ++bin) {
    result[bin] = static_cast<float>(above(bin) - above(bin + 1));
  }
  return result;
}

float quantile(std::vector<float> values, double share) {
  if (values.empty()) return 0;
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace lowdim
