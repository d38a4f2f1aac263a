#pragma once

#include <optional>

#include "model/covariance_map.h"

// Changes to the eigenvalues λ₁ ≥ λ₂ ≥ … of every window at every scale (paper, section 4.2).
namespace lowdim {

// λ < threshold becomes 0, on a map of scale one.
void threshold_eigenvalues(Compute& compute, CovarianceMap& map, double threshold);

// λ < fraction · (λ₂ + λ₃ + …) becomes 0, and λ₁ is kept.
void threshold_eigenvalues_adaptively(Compute& compute, CovarianceMap& map, double fraction);

// λ becomes λ₁ (λ/λ₁)^power.
void raise_eigenvalues(Compute& compute, CovarianceMap& map, double power);

// All but the `rank` largest become 0.
void limit_rank(Compute& compute, CovarianceMap& map, int rank);

// The paper's suggestion for compression (section 5): keep only a coarse map. Each entry of √C, for
// a map of scale one, goes through an 8 × 8 DCT over the windows, is rounded to `step`, and
// deflated. The map is replaced by what is left of it, and the size is recorded.
void quantize_map(Compute& compute, CovarianceMap& map, double step);

// Of the compressed map, if that was the last edit.
std::optional<double> bits_per_pixel(const CovarianceMap& map);

}  // namespace lowdim
