#pragma once

#include <vector>

#include "compute/matrix_field.h"

// A map as NumPy and JavaScript see it: rows × columns × M × M, or rows × columns × M for
// variances.
namespace lowdim {

inline std::size_t array_size(const MatrixField::Shape& shape) {
  return std::size_t{1} * shape.cells() * shape.order * (shape.diagonal ? 1 : shape.order);
}

// Calls visit(value of the field, index in the array) in the order of the array.
template <class Field, class Visit>
void for_each_array_value(Field& field, const Visit& visit) {
  const MatrixField::Shape shape = field.shape();
  std::vector<decltype(field.plane(0))> planes;
  for (int i = 0; i < shape.order; ++i) {
    for (int j = shape.diagonal ? i : 0; j < (shape.diagonal ? i + 1 : shape.order); ++j) {
      planes.push_back(field.plane(shape.entry(std::min(i, j), std::max(i, j))));
    }
  }
  std::size_t index = 0;
  for (int cell = 0; cell < shape.cells(); ++cell) {
    for (const auto plane : planes) visit(plane[cell], index++);
  }
}

}  // namespace lowdim
