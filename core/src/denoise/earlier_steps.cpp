#include "denoise/earlier_steps.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace lowdim {
namespace {

constexpr int kFrequencies = 64;
constexpr int kLargestStep = 255;

// In levels, beyond the second rounding: the pixels were rounded in between.
constexpr float kDrift = 1.2F;

// Of the coefficients that are not about zero. Clipped blocks spoil some.
constexpr int kLeastCount = 6;
constexpr double kLeastShare = 0.6;

// `counts` is a histogram of the levels' sizes. Returns the step whose multiples they lie nearest,
// or zero.
float earlier_step(const std::vector<int>& counts, float step) {
  const float tolerance = step / 2 + kDrift;
  const auto first = static_cast<std::size_t>(tolerance / step) + 1;
  int total = 0;
  for (std::size_t level = first; level < counts.size(); ++level) total += counts[level];
  float best = 0;
  double best_share = 0;
  for (auto earlier = static_cast<int>(std::ceil(4 * tolerance)); earlier <= kLargestStep;
       ++earlier) {
    int near = 0;
    for (std::size_t level = first; level < counts.size(); ++level) {
      const double value = static_cast<double>(level) * step;
      const double gap = std::abs(value - earlier * std::max(1.0, std::round(value / earlier)));
      if (gap <= tolerance) near += counts[level];
    }
    if (near < kLeastCount || near < kLeastShare * total) continue;
    // Less what chance gives, which is more for a divisor of the true step.
    const double share = 1.0 * near / total - 2.0 * tolerance / earlier;
    if (share > best_share) {
      best = static_cast<float>(earlier);
      best_share = share;
    }
  }
  return best;
}

}  // namespace

std::optional<JpegSteps> find_earlier_steps(std::span<const std::int16_t> levels,
                                            const JpegSteps& steps) {
  std::array<std::vector<int>, kFrequencies> counts;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    std::vector<int>& histogram = counts[i % kFrequencies];
    const std::size_t size = std::min(std::abs(levels[i]), 2047);
    if (histogram.size() <= size) histogram.resize(size + 1);
    ++histogram[size];
  }
  JpegSteps earlier{};
  for (int i = 0; i < kFrequencies; ++i) earlier[i] = earlier_step(counts[i], steps[i]);
  // The lowest frequencies have the most to show. A pattern in the picture seldom fits several.
  const auto is_found = [&](int frequency) { return earlier[frequency] > 0; };
  if (std::ranges::count_if(std::array{1, 2, 3, 8, 9, 10, 16, 17, 24}, is_found) < 5)
    return std::nullopt;
  // The other steps rounded nearly everything to zero. The usual tables grow by about a fifth from
  // one frequency to the next, up to seven times their lowest.
  const float largest = std::min<float>(7 * std::max(earlier[1], earlier[8]), kLargestStep);
  for (int i = 0; i < kFrequencies; ++i) {
    if (is_found(i)) continue;
    const float before = std::max(i % 8 > 0 ? earlier[i - 1] : 0, i >= 8 ? earlier[i - 8] : 0);
    earlier[i] = std::max({steps[i], before, std::min(1.2F * before, largest)});
  }
  return earlier;
}

}  // namespace lowdim
