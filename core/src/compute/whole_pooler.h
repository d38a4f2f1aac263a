#pragma once

#include "compute/planes.h"
#include "compute/symmetric_matrix.h"

namespace lowdim {

// Pooler's twin for one window that is the whole image: C_ij = mean_t y_i(t) y_j(t).
class WholePooler {
 public:
  explicit WholePooler(Compute& compute) : compute_(compute) {}

  // Clears the responses past their last column.
  void pool(Planes& responses, SymmetricMatrix& moments);

  // Replaces the responses by 2 G y / pixels.
  void back_propagate(const SymmetricMatrix& gradient, Planes& responses) const;

 private:
  Compute& compute_;
  Floats partial_sums_;
};

}  // namespace lowdim
