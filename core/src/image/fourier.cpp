#include "image/fourier.h"

#include <kissfft.hh>

namespace lowdim {
namespace {

// Transforms the columns and transposes, so that a second call does the rows.
ComplexGrid transform_columns(const ComplexGrid& grid, std::size_t columns, bool inverse) {
  const std::size_t rows = grid.size() / columns;
  const kissfft<float> fft(rows, inverse);
  ComplexGrid result(grid.size());
  for (std::size_t column = 0; column < columns; ++column) {
    fft.transform(&grid[column], &result[column * rows], 0, 1, columns);
  }
  return result;
}

}  // namespace

ComplexGrid fourier_transform(const ComplexGrid& grid, Size size, bool inverse) {
  return transform_columns(transform_columns(grid, size.width, inverse), size.height, inverse);
}

}  // namespace lowdim
