#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "compute/compute.h"
#include "lowdim/bank.h"
#include "lowdim/image.h"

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

// Each filter's response to a constant image of one.
std::vector<double> filter_sums(const FilterBank& bank);

// The bank after the least rotation that leaves all the response to a constant in one filter. A
// rotation changes neither its reconstruction nor the eigenvalues of its maps. Without it, the
// band-pass entries of a map hold some luminance, and scaling them draws stripes.
FilterBank with_one_low_pass(const FilterBank& bank);

// |F(ω)| of each filter, as a square picture of at least `side` with zero frequency at its centre.
std::vector<Image> amplitude_spectra(const Compute& compute, const FilterBank& bank, int side);

// The mean of |ω| under an amplitude spectrum's power, in cycles a pixel.
double mean_frequency(const Image& spectrum);

// From the lowest mean frequency to the highest, each with its strongest tap positive.
FilterBank sorted_by_frequency(const Compute& compute, const FilterBank& bank);

}  // namespace lowdim
