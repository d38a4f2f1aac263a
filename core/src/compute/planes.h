#pragma once

#include <cstddef>

#include "compute/compute.h"

namespace lowdim {

// Equally sized pictures, each cut into vertical strips one vector wide. A strip is contiguous, so
// transforming or pooling down its columns streams through memory with every lane busy.
class Planes {
 public:
  Planes(const Compute& compute, int count, int rows, int columns)
      : count_(count),
        rows_(rows),
        columns_(columns),
        lanes_(compute.lanes()),
        strip_pitch_(odd_pitch(static_cast<std::size_t>(rows) * lanes_)),
        values_(strip_pitch_ * strips() * count) {}

  int count() const { return count_; }
  int rows() const { return rows_; }
  int columns() const { return columns_; }
  int strips() const { return ceil_div(columns_, lanes_); }

  // From a strip to the same strip of the next plane.
  std::ptrdiff_t plane_pitch() const { return static_cast<std::ptrdiff_t>(strip_pitch_); }

  float* strip(int plane, int index, int row = 0) { return &values_[offset(plane, index, row)]; }
  const float* strip(int plane, int index, int row = 0) const {
    return &values_[offset(plane, index, row)];
  }

  float& at(int plane, int row, int column) {
    return strip(plane, column / lanes_, row)[column % lanes_];
  }

 private:
  std::size_t offset(int plane, int index, int row) const {
    return (static_cast<std::size_t>(index) * count_ + plane) * strip_pitch_ +
           static_cast<std::size_t>(row) * lanes_;
  }

  int count_;
  int rows_;
  int columns_;
  int lanes_;
  std::size_t strip_pitch_;
  Floats values_;
};

}  // namespace lowdim
