#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/map_layout.h"

// A map as NumPy and JavaScript see it: rows × columns × M × M, or rows × columns × M for
// variances. Foveated windows are one list, in place of the rows and columns.
namespace lowdim {

// One for each scale: covariance, covariance_1, covariance_2 and so on.
std::vector<MapArray> map_arrays(const Banks& banks, const MapLayout& layout);

// `stem` for the finest scale, and stem_1, stem_2 and so on for the others.
std::string name_at_scale(std::string_view stem, int scale);

std::vector<float> to_array(const MatrixField& field);

// One after another.
std::vector<float> to_arrays(Compute& compute, std::span<const MatrixField> fields);

// (A + Aᵀ) / 2 of each matrix.
void set_symmetric_part(Compute& compute, std::span<const float> array, MatrixField& field);

// Refuses matrices that are not symmetric and positive semidefinite, beyond rounding.
MatrixField covariances_from(std::span<const float> array, const MatrixField::Shape& shape);

}  // namespace lowdim
