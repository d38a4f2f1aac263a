#pragma once

#include "compute/matrix_field.h"

namespace lowdim {

// Distances between matrices C and their targets T, over all cells and all order² entries.
// A gradient, with respect to C, may be stored over `actual`.

// Σ |C − T|
double absolute_distance(Compute& compute, const MatrixField& actual, const MatrixField& target,
                         MatrixField& gradient);

// Σ ‖W (C − T) W‖² = Σ tr(A R A R), where R = C − T and `metric` holds A = W².
double whitened_distance(Compute& compute, const MatrixField& actual, const MatrixField& target,
                         const MatrixField& metric, MatrixField* gradient);

}  // namespace lowdim
