#pragma once

#include "compute/compute.h"

namespace lowdim {

// One large matrix, stored whole, and padded with zeros to rows of whole vectors.
class SymmetricMatrix {
 public:
  SymmetricMatrix() = default;
  explicit SymmetricMatrix(int order)
      : order_(order), side_(round_up(order, kMaxLanes)), values_(std::size_t{1} * side_ * side_) {}

  int order() const { return order_; }
  int side() const { return side_; }
  int distinct_entries() const { return order_ * (order_ + 1) / 2; }

  float* row(std::ptrdiff_t index) { return values_.data() + index * side_; }
  const float* row(std::ptrdiff_t index) const { return values_.data() + index * side_; }

 private:
  int order_ = 0;
  int side_ = 0;
  Floats values_;
};

// ‖W (C − T) W‖² = tr(A R A R), where R = C − T and `metric` holds A = W². Leaves R in `actual`.
double whitened_distance(Compute& compute, SymmetricMatrix& actual, const SymmetricMatrix& target,
                         const SymmetricMatrix& metric, SymmetricMatrix& gradient);

}  // namespace lowdim
