#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compute/matrix_field.h"

// A map as NumPy and JavaScript see it: rows × columns × M × M, or rows × columns × M for
// variances.
namespace lowdim {

std::vector<std::int64_t> array_shape(const MatrixField::Shape& shape);
std::vector<float> to_array(const MatrixField& field);

// (A + Aᵀ) / 2 of each matrix.
void set_symmetric_part(std::span<const float> array, MatrixField& field);

// Refuses matrices that are not symmetric and positive semidefinite, beyond rounding.
MatrixField covariances_from(std::span<const float> array, const MatrixField::Shape& shape);

}  // namespace lowdim
