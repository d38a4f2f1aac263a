#include "model/filter_bank.h"

#include <cmath>
#include <numeric>

#include "lowdim/error.h"

namespace lowdim {

double energy(std::span<const float> taps) {
  return std::transform_reduce(taps.begin(), taps.end(), 0.0, std::plus(),
                               [](double tap) { return tap * tap; });
}

void check_bank(const FilterBank& bank) {
  if (bank.count < kFewestFilters || bank.count > kMostFilters || bank.size < 1 ||
      bank.size > kLargestKernel || bank.taps.size() != bank.count * bank.area()) {
    throw Error("{0} taps as {1} filters of {2}x{2} are not a bank: {3} to {4} of up to {5}x{5}",
                bank.taps.size(), bank.count, bank.size, kFewestFilters, kMostFilters,
                kLargestKernel);
  }
  const double total = energy(bank.taps);
  if (!std::isfinite(total)) throw Error("the bank holds NaN or infinity");
  if (total == 0) throw Error("the bank's filters are all zeros");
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
