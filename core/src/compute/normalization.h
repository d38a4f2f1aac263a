#pragma once

#include <span>

#include "compute/matrix_field.h"

namespace lowdim {

// Each distinct entry as a plane of an image, in the units of the responses and not of their
// squares:
//
//   p_ij = C_ij / ((C_ii + floor) (C_jj + floor))^(1/4)
void normalize_entries(Compute& compute, const MatrixField& field, float floor,
                       std::span<float> planes);

// Replaces the matrices by the gradient with respect to them, as full symmetric matrices.
void back_propagate_normalization(Compute& compute, std::span<const float> plane_gradient,
                                  float floor, MatrixField& field);

}  // namespace lowdim
