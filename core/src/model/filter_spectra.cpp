#include "model/filter_spectra.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/square_fft.h"

namespace lowdim {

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
