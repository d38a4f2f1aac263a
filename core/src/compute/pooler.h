#pragma once

#include <vector>

#include "compute/matrix_field.h"
#include "compute/planes.h"

namespace lowdim {

// Second moments of responses under a separable window that moves by a stride:
//
//   C_ij(r, c) = Σ_a,b w(a) w(b) · y_i y_j (r·stride + a, c·stride + b)
//
// The responses are [image][component][i]. Components add to the same moments; images stack, one
// below the other, in the field.
class Pooler {
 public:
  struct Shape {
    MatrixField::Shape field;  // of one image
    int images = 1;
    int components = 1;
    int stride = 1;
    std::vector<float> taps;  // w

    int window() const { return static_cast<int>(taps.size()); }

    // The responses that lie under this many windows.
    int extent(int cells) const { return (cells - 1) * stride + window(); }
  };

  // Cells of one image.
  struct Tile {
    int image;
    int first_row;
    int end_row;
    int first_column;
    int end_column;
  };

  Pooler(Compute& compute, Shape shape);

  void pool(const Planes& responses, MatrixField& moments) const;

  // Given the gradient G of some energy with respect to the moments, as full symmetric matrices,
  // replaces the responses by its gradient with respect to them: 2 Σ_windows w·G y.
  void back_propagate(const MatrixField& gradient, Planes& responses) const;

 private:
  Compute& compute_;
  Shape shape_;
  std::vector<Tile> tiles_;
  std::size_t scratch_floats_;
};

}  // namespace lowdim
