#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "lowdim/bank.h"

namespace lowdim {

// Of one layer, or of two.
struct Banks {
  FilterBank first;
  std::optional<FilterBank> second;

  Banks() = default;
  Banks(FilterBank first_layer, std::optional<FilterBank> second_layer = {})
      : first(std::move(first_layer)), second(std::move(second_layer)) {}
};

// Refuses a bank from outside whose sizes do not agree, or that is all zeros or not finite.
void check_bank(const FilterBank& bank);

// By how much they scale the last layer's responses, beside banks of unit energy.
double gain(const Banks& banks);
Banks of_unit_energy(Banks banks);

// Σ taps²: the mean power gain over all frequencies, and one for a bank that reconstructs.
double energy(std::span<const float> taps);

// The standard deviation of the Gaussian window of this side.
inline double window_sigma(int window) { return 3.0 * window / 16; }

// A peak-one Gaussian centred on `size` samples.
std::vector<float> gaussian(int size, double sigma);

}  // namespace lowdim
