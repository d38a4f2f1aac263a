#pragma once

#include "lowdim/model/covariance_map.h"

// Changes to the eigenvalues λ₁ ≥ λ₂ ≥ … of every window (paper, section 4.2).
namespace lowdim {

// λ < threshold becomes 0, on a map of scale one.
void threshold_eigenvalues(Compute& compute, CovarianceMap& map, double threshold);

// λ < fraction · (λ₂ + λ₃ + …) becomes 0, and λ₁ is kept.
void threshold_eigenvalues_adaptively(Compute& compute, CovarianceMap& map, double fraction);

// λ becomes λ₁ (λ/λ₁)^power.
void raise_eigenvalues(Compute& compute, CovarianceMap& map, double power);

// All but the `rank` largest become 0.
void limit_rank(Compute& compute, CovarianceMap& map, int rank);

}  // namespace lowdim
