#pragma once

#include <vector>

#include "model/covariance_map.h"

// Pictures of a map with one pixel for each window.
namespace lowdim {

// λ₁ ≥ λ₂ ≥ …, on a map of scale one.
std::vector<Image> eigenvalue_images(Compute& compute, const CovarianceMap& map);

// (Σ √λ)² / Σ λ over all eigenvalues but the first, which carries luminance: k where k of them are
// equal and the rest zero, and zero where all are.
Image local_dimensionality(const std::vector<Image>& eigenvalues);

}  // namespace lowdim
