#include "views/radial_spectrum.h"

#include <algorithm>
#include <cmath>

namespace lowdim {

std::vector<float> radial_spectrum(Compute& compute, const Ensemble& ensemble, int grid) {
  const std::vector<float> power = ensemble.power_spectrum(compute, grid);
  const int half = grid / 2 + 1;
  std::vector<float> sums(half);
  std::vector<float> counts(half);
  for (int across = 0; across < grid; ++across) {
    for (int down = 0; down < half; ++down) {
      const long ring = std::lround(std::hypot(std::min(across, grid - across), down));
      if (ring >= half) continue;
      sums[ring] += power[across * half + down];
      ++counts[ring];
    }
  }
  std::ranges::transform(sums, counts, sums.begin(),
                         [](float sum, float count) { return std::sqrt(sum / count); });
  return sums;
}

}  // namespace lowdim
