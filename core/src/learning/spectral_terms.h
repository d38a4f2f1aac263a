#pragma once

#include "compute/square_fft.h"
#include "learning/objective.h"

namespace lowdim {

// The objective's last two terms, which depend only on the ensemble's power spectrum P. With F_i
// the spectrum of a filter and H_i that of the blurred filter, and means over frequency:
//
//   reconstruction = mean P (1 − Σ_i |F_i|²)²
//   diversity = tr √G,   G_ij = mean P |H_i|² |H_j|²
class SpectralTerms {
 public:
  // On this grid the products of four spectra do not alias.
  static int grid(int kernel) { return Fft::next_fastest_size(4 * kernel); }

  SpectralTerms(Compute& compute, const FilterBank& bank, std::span<const float> power);

  // Stores the gradient of λ · reconstruction − μ · diversity.
  ObjectiveTerms evaluate(std::span<const float> taps, const ObjectiveWeights& weights,
                          std::span<float> gradient);

 private:
  double weigh_reconstruction(double weight);
  double weigh_diversity(double weight);

  Compute& compute_;
  int filters_;
  SquareFft fft_;
  std::vector<float> blur_;
  std::vector<float> power_;  // each bin's share of the mean

  // Columns of bins: the filters, and then the blurred filters.
  std::vector<float> spectra_;
  std::vector<float> gains_;  // |·|²

  // The energy's derivatives with respect to those gains, of which the first are all alike.
  std::vector<float> reconstruction_slope_;
  std::vector<float> diversity_mixture_;  // N × N, to be applied to P |H|²
};

}  // namespace lowdim
