#include "lowdim/model/filter_bank.h"

#include <cmath>
#include <numeric>

namespace lowdim {

double energy(std::span<const float> taps) {
  return std::transform_reduce(taps.begin(), taps.end(), 0.0, std::plus(),
                               [](double tap) { return tap * tap; });
}

std::vector<float> gaussian(int size, double sigma) {
  std::vector<float> samples(size);
  for (int i = 0; i < size; ++i) {
    const double t = (i - (size - 1) / 2.0) / sigma;
    samples[i] = static_cast<float>(std::exp(-t * t / 2));
  }
  return samples;
}

}  // namespace lowdim
