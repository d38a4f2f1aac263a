#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace lowdim {

inline constexpr int kFewestFilters = 2;
inline constexpr int kMostFilters = 64;
inline constexpr int kLargestKernel = 64;

struct FilterBank {
  int count = 0;            // N
  int size = 0;             // K
  std::vector<float> taps;  // N × K × K

  FilterBank() = default;
  FilterBank(int filters, int kernel)
      : count(filters), size(kernel), taps(static_cast<std::size_t>(filters) * kernel * kernel) {}

  std::size_t area() const { return static_cast<std::size_t>(size) * size; }
  std::span<float> filter(int index) { return {&taps[index * area()], area()}; }
  std::span<const float> filter(int index) const { return {&taps[index * area()], area()}; }
};

// Of one layer, or of two.
struct Banks {
  FilterBank first;
  std::optional<FilterBank> second;

  Banks() = default;
  Banks(FilterBank first_layer, std::optional<FilterBank> second_layer = {})
      : first(std::move(first_layer)), second(std::move(second_layer)) {}
};

// By how much they scale the last layer's responses, beside banks of unit energy.
double gain(const Banks& banks);
Banks of_unit_energy(Banks banks);

// Σ taps²: the mean power gain over all frequencies, and one for a bank that reconstructs.
double energy(std::span<const float> taps);

// A peak-one Gaussian centred on `size` samples.
std::vector<float> gaussian(int size, double sigma);

}  // namespace lowdim
