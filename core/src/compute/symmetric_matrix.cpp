#include "compute/symmetric_matrix.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/symmetric_matrix.cpp"
#include <hwy/foreach_target.h>

#include "compute/small_matrices-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Some columns of the gradient 2 A R A, and their part of the trace. `scratch` holds two panels.
double whiten_columns(const SymmetricMatrix& residual, const SymmetricMatrix& metric, int first,
                      int columns, SymmetricMatrix& gradient, float* scratch) {
  const int order = metric.order();
  const auto view = [&](const SymmetricMatrix& matrix) {
    return Matrix{const_cast<float*>(matrix.row(0)), order, matrix.side()};
  };
  const Matrix panel{scratch, round_up(order, 4), columns};
  const Matrix product{panel.row(panel.rows), panel.rows, columns};
  for (int i = 0; i < order; ++i) std::copy_n(metric.row(i) + first, columns, panel.row(i));
  multiply(view(residual), panel, product);
  multiply(view(metric), product, panel);
  Vec sum = zero();
  for (int i = 0; i < order; ++i) {
    for (int at = 0; at < columns; at += kLanes) {
      const Vec value = load(panel.row(i) + at);
      sum = hn::MulAdd(value, load(residual.row(i) + first + at), sum);
      store(value + value, gradient.row(i) + first + at);
    }
  }
  return sum_lanes(sum);
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {

double whitened_distance(Compute& compute, SymmetricMatrix& actual, const SymmetricMatrix& target,
                         const SymmetricMatrix& metric, SymmetricMatrix& gradient) {
  constexpr int kColumns = 3 * kMaxLanes;
  const auto kernel = LOWDIM_KERNEL(compute, whiten_columns);
  const int side = actual.side();
  std::transform(actual.row(0), actual.row(side), target.row(0), actual.row(0), std::minus());
  return compute.sum(
      ceil_div(side, kColumns), std::size_t{2} * kColumns * side, [&](int task, float* scratch) {
        const int first = task * kColumns;
        return kernel(actual, metric, first, std::min(kColumns, side - first), gradient, scratch);
      });
}

}  // namespace lowdim
#endif
