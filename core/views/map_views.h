#pragma once

#include <vector>

#include "model/covariance_map.h"

// Pictures of a map's finest scale, with one pixel for each cell of the image. On a grid a cell is
// a window.
namespace lowdim {

// From a pixel for each window. A cell of a foveated map shows the window that is nearest to it.
Image on_cells(const CovarianceMap& map, Image of_windows);

// The index of the window that is nearest to a pixel.
int nearest_window(const FoveatedWindows& windows, double x, double y);

// λ₁ ≥ λ₂ ≥ …, on a map of scale one.
std::vector<Image> eigenvalue_images(Compute& compute, const CovarianceMap& map);

// (Σ √λ)² / Σ λ over all eigenvalues but the first, which carries luminance: k where k of them are
// equal and the rest zero, and zero where all are.
Image local_dimensionality(const std::vector<Image>& eigenvalues);

}  // namespace lowdim
