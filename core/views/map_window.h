#pragma once

#include <vector>

#include "image/transform.h"
#include "model/covariance_map.h"

// A map seen one window at a time.
namespace lowdim {

struct MapWindow {
  int cell;
  Rectangle area;                  // at the border, it reaches past the image
  Image matrix;                    // C_P, on a map of scale one
  std::vector<float> eigenvalues;  // λ₁ ≥ λ₂ ≥ …, likewise
};

// The window that is centred nearest to a pixel.
MapWindow window_at(const CovarianceMap& map, int row, int column);

// The weight of each pixel of a window, one at the centre.
std::vector<float> window_weights(int window);

// The values under a window, row by row, from a grey image that is mirrored at its border.
std::vector<float> values_under(const Image& image, const Rectangle& area);

// Points (x₀, y₀, x₁, y₁, …) round the ellipse of a 2 × 2 covariance, `deviations` from its centre.
std::vector<float> ellipse(double xx, double xy, double yy, double deviations);

// For each window, the covariance of the image's gradient that its band-pass responses imply, on a
// map of scale one. As an ellipse it lies across an edge, and is round in an unoriented texture.
// A stacked map has none. The channels are xx, xy and yy of
//
//   J_ab = Σ_ij C_ij ⟨∂_a f_i, ∂_b f_j⟩
Image gradient_covariances(const CovarianceMap& map);

}  // namespace lowdim
