#pragma once

#include "compute/compute.h"
#include "lowdim/image.h"
#include "model/filter_bank.h"

namespace lowdim {

// |F(ω)| of each filter, as a square picture of at least `side` with zero frequency at its centre.
std::vector<Image> amplitude_spectra(const Compute& compute, const FilterBank& bank, int side);

// The mean of |ω| under an amplitude spectrum's power, in cycles a pixel.
double mean_frequency(const Image& spectrum);

// From the lowest mean frequency to the highest, each with its strongest tap positive.
FilterBank sorted_by_frequency(const Compute& compute, const FilterBank& bank);

}  // namespace lowdim
