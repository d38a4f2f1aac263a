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

// Z = W (C − T) W, for symmetric W, and returns Σ ‖Z‖². Without a target it is W C W. The result
// may be `actual`.
double whiten(Compute& compute, const MatrixField& actual, const MatrixField* target,
              const MatrixField& whitener, MatrixField& result);

// The same with a weight for each entry: Z_ij = w_ij (C − T)_ij.
void weigh_entries(Compute& compute, const MatrixField& actual, const MatrixField* target,
                   const MatrixField& weights, MatrixField& result);

}  // namespace lowdim
