#pragma once

#include <functional>
#include <span>

#include "compute/matrix_field.h"

namespace lowdim {

// Sees one cell's eigenvalues, in no particular order, and may change them. Called from any thread.
using EigenvalueRule = std::function<double(int cell, std::span<float> eigenvalues)>;

// Decomposes each matrix as V Λ Vᵀ and returns the sum of what `rule` returns. If there is a
// `result`, which may be `field`, it receives V Λ Vᵀ with the eigenvalues as the rule left them.
double apply_to_eigenvalues(Compute& compute, const MatrixField& field, const EigenvalueRule& rule,
                            MatrixField* result = nullptr);

}  // namespace lowdim
