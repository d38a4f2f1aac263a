#pragma once

#include "compute/foveated_plan.h"
#include "compute/matrix_field.h"
#include "compute/planes.h"

namespace lowdim {

// Pooler's twin for foveated windows: C_ij(window) = Σ_t w(t) · y_i y_j (t), with Σ_t w(t) = 1.
// There is a response for each pixel, as [component][i], and the field has one row of windows.
class FoveatedPooler {
 public:
  struct Shape {
    MatrixField::Shape field;
    int components = 1;

    // Here a vector holds entries of one window, and a window is whole pairs of vectors.
    int floats(int lanes) const { return round_up(field.entries(), 2 * lanes); }
  };

  FoveatedPooler(Compute& compute, const Shape& shape, FoveatedPlan plan);

  // About what one takes, with its plan.
  static double bytes(const MatrixField::Shape& field, const Foveation& foveation, int width,
                      int height);

  void pool(const Planes& responses, MatrixField& moments);

  // Replaces the responses by 2 Σ_windows w·G y.
  void back_propagate(const MatrixField& gradient, Planes& responses);

 private:
  Compute& compute_;
  Shape shape_;
  FoveatedPlan plan_;
  std::size_t floats_;
  std::size_t scratch_floats_;
  Floats of_slots_;
  Floats of_windows_;  // and one more for the padding
};

}  // namespace lowdim
