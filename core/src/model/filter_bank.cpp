#include "model/filter_bank.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "compute/square_fft.h"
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

std::vector<double> filter_sums(const FilterBank& bank) {
  std::vector<double> sums(bank.count);
  for (int i = 0; i < bank.count; ++i) {
    sums[i] = std::accumulate(bank.filter(i).begin(), bank.filter(i).end(), 0.0);
  }
  return sums;
}

// The rotation takes u, the unit vector of the sums, to the nearest axis e, in their own plane:
//
//   R = I − (u + e)(u + e)ᵀ / (1 + u·e) + 2 e uᵀ
FilterBank with_one_low_pass(const FilterBank& bank) {
  std::vector<double> u = filter_sums(bank);
  const auto axis =
      std::ranges::max_element(u, {}, [](double sum) { return std::abs(sum); }) - u.begin();
  const double norm = std::sqrt(std::inner_product(u.begin(), u.end(), u.begin(), 0.0));
  if (norm == 0) return bank;
  const double factor = std::copysign(1 / norm, u[axis]);
  for (double& sum : u) sum *= factor;
  FilterBank rotated = bank;
  for (std::size_t tap = 0; tap < bank.area(); ++tap) {
    double along_u = 0;
    for (int i = 0; i < bank.count; ++i) along_u += u[i] * bank.filter(i)[tap];
    const double share = (along_u + bank.filter(static_cast<int>(axis))[tap]) / (1 + u[axis]);
    for (int i = 0; i < bank.count; ++i) {
      rotated.filter(i)[tap] =
          static_cast<float>(i == axis ? along_u : bank.filter(i)[tap] - u[i] * share);
    }
  }
  return rotated;
}

std::vector<Image> amplitude_spectra(const Compute& compute, const FilterBank& bank, int side) {
  const SquareFft fft(compute, bank.size, Fft::next_fast_size(std::max(side, bank.size)));
  const int grid = fft.grid();
  Floats scratch(fft.scratch_floats());
  std::vector<float> spectrum(std::size_t{2} * fft.bins());
  std::vector<Image> pictures(bank.count, Image(grid, grid));
  for (int i = 0; i < bank.count; ++i) {
    fft.forward(bank.filter(i).data(), spectrum.data(), scratch.data());
    for (int y = 0; y < grid; ++y) {
      for (int x = 0; x < grid; ++x) {
        const int sign = y < grid / 2 ? -1 : 1;  // the upper half mirrors the lower
        const int bin = (sign * (x - grid / 2) + grid) % grid * fft.half() + sign * (y - grid / 2);
        pictures[i].at(y, x) = std::hypot(spectrum[bin], spectrum[fft.bins() + bin]);
      }
    }
  }
  return pictures;
}

double mean_frequency(const Image& spectrum) {
  const int centre = spectrum.width / 2;
  double moment = 0;
  for (int y = 0; y < spectrum.height; ++y) {
    for (int x = 0; x < spectrum.width; ++x) {
      moment += std::pow(spectrum.at(y, x), 2) * std::hypot(x - centre, y - centre);
    }
  }
  return moment > 0 ? moment / energy(spectrum.values) / spectrum.width : 0;
}

FilterBank sorted_by_frequency(const Compute& compute, const FilterBank& bank) {
  std::vector<std::pair<double, int>> order;
  for (const Image& spectrum : amplitude_spectra(compute, bank, 2 * bank.size)) {
    order.emplace_back(mean_frequency(spectrum), static_cast<int>(order.size()));
  }
  std::ranges::sort(order);
  FilterBank sorted = bank;
  for (int i = 0; i < bank.count; ++i) {
    const std::span filter = bank.filter(order[i].second);
    const auto [least, greatest] = std::ranges::minmax(filter);
    const float sign = -least > greatest ? -1 : 1;
    std::ranges::transform(filter, sorted.filter(i).begin(), [=](float tap) { return sign * tap; });
  }
  return sorted;
}

}  // namespace lowdim
