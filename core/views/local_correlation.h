#pragma once

#include <vector>

#include "compute/random.h"
#include "model/covariance_map.h"

// What two oriented filters show of an image (paper, section 2 and Figures 1 to 3).
namespace lowdim {

inline constexpr double kDerivativeSigma = 1.2;

// The derivatives of a Gaussian across and down the image, each of energy one.
FilterBank derivative_pair(double sigma = kDerivativeSigma);

// The same amplitude spectra with random phases (Figure 3, right). The filters are twice as wide:
// with fewer frequencies, chance often leaves two of them alike.
FilterBank phase_scrambled(const FilterBank& bank, Random& random);

// y_i = f_i * x at each pixel of a grey image, mirrored at its border: what a map pools.
std::vector<Image> filter_responses(const Image& image, const FilterBank& bank);

// (λ₁ − λ₂) / (λ₁ + λ₂) of a 2 × 2 covariance: one for a line, zero for a round cloud. Unlike the
// correlation, it does not change as an edge turns.
double elongation(double xx, double xy, double yy);

// |C₁₂| / √(C₁₁ C₂₂) in each window: one where the responses lie on a slanted line, zero for a
// round cloud.
struct LocalCorrelation {
  Image picture;                   // zero where the image is flat
  std::vector<float> magnitudes;   // of all the other windows
  std::vector<float> elongations;  // of all that have any response
};
LocalCorrelation local_correlation(const CovarianceMap& map);

}  // namespace lowdim
