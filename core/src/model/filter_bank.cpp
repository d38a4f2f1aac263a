#include "model/filter_bank.h"

#include <cmath>
#include <numeric>

namespace lowdim {

double energy(std::span<const float> taps) {
  return std::transform_reduce(taps.begin(), taps.end(), 0.0, std::plus(),
                               [](double tap) { return tap * tap; });
}

double gain(const Banks& banks) {
  return std::sqrt(energy(banks.first.taps) * (banks.second ? energy(banks.second->taps) : 1));
}

Banks of_unit_energy(Banks banks) {
  const auto normalize = [](FilterBank& bank) {
    const double norm = std::sqrt(energy(bank.taps));
    for (float& tap : bank.taps) tap = static_cast<float>(tap / norm);
  };
  normalize(banks.first);
  if (banks.second) normalize(*banks.second);
  return banks;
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
