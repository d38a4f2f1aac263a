#include "denoise/clipping.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace lowdim {
namespace {

// E clip(x + n), for x and n in units of n's deviation, and clipping from 0 to `top`.
double clipped_mean(double x, double top) {
  const auto ramp = [](double at) {
    return at * std::erfc(-at / std::numbers::sqrt2) / 2 +
           std::exp(-at * at / 2) / std::sqrt(2 * std::numbers::pi);
  };
  return ramp(x) - ramp(x - top);
}

}  // namespace

void undo_clipping_bias(std::span<float> values, double deviation) {
  // The inverse, tabulated by bisection. Its slope is at most two where the noise is weak.
  constexpr int kLevels = 4096;
  std::vector<float> shifts(kLevels + 2);
  for (int level = 0; level <= kLevels; ++level) {
    const double seen = 1.0 * level / kLevels;
    double low = 0;
    double high = 1;
    for (int halving = 0; halving < 20 && std::min(seen, 1 - seen) < 4 * deviation; ++halving) {
      const double middle = (low + high) / 2;
      (deviation * clipped_mean(middle / deviation, 1 / deviation) < seen ? low : high) = middle;
      shifts[level] = static_cast<float>(middle - seen);
    }
  }
  for (float& value : values) {
    const float position = std::clamp(value, 0.0F, 1.0F) * kLevels;
    const auto level = static_cast<int>(position);
    value = std::clamp(value + std::lerp(shifts[level], shifts[level + 1], position - level), 0.0F,
                       1.0F);
  }
}

}  // namespace lowdim
