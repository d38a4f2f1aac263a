#pragma once

#include <algorithm>
#include <cstddef>

#include "compute/compute.h"

namespace lowdim {

// A symmetric or a diagonal matrix in each cell of a grid. Each distinct entry is a plane of its
// own, so that a vector holds one entry of consecutive cells: a matrix to a lane. Planes are
// padded to whole vectors with zeros.
class MatrixField {
 public:
  struct Shape {
    int rows = 0;
    int columns = 0;
    int order = 0;  // rows of each matrix
    bool diagonal = false;

    int cells() const { return rows * columns; }
    int entries() const { return diagonal ? order : order * (order + 1) / 2; }

    // The plane of entry (i, j), with i ≤ j: the upper triangle, row by row.
    constexpr int entry(int i, int j) const {
      return diagonal ? i : i * order - i * (i + 1) / 2 + j;
    }
  };

  MatrixField() = default;
  explicit MatrixField(const Shape& shape)
      : shape_(shape), pitch_(odd_pitch(shape.cells())), values_(pitch_ * shape.entries()) {}

  const Shape& shape() const { return shape_; }
  std::ptrdiff_t pitch() const { return static_cast<std::ptrdiff_t>(pitch_); }

  float* plane(int entry) { return &values_[entry * pitch_]; }
  const float* plane(int entry) const { return &values_[entry * pitch_]; }

  float at(int cell, int i, int j) const {
    if (shape_.diagonal && i != j) return 0;
    return plane(shape_.entry(std::min(i, j), std::max(i, j)))[cell];
  }

  void scale(float factor) {
    for (float& value : values_) value *= factor;
  }

 private:
  Shape shape_;
  std::size_t pitch_ = 0;
  Floats values_;
};

// Adds up work(first_cell, end_cell, scratch) over runs of cells that start on whole vectors.
template <class Work>
double sum_over_cells(Compute& compute, const MatrixField::Shape& shape, int cells_in_run,
                      std::size_t scratch_floats, const Work& work) {
  const int run = round_up(std::max(1, cells_in_run), kMaxLanes);
  return compute.sum(ceil_div(shape.cells(), run), scratch_floats, [&](int task, float* scratch) {
    return work(task * run, std::min(shape.cells(), (task + 1) * run), scratch);
  });
}

}  // namespace lowdim
