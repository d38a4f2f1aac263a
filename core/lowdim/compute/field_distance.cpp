#include "lowdim/compute/field_distance.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lowdim/compute/field_distance.cpp"
#include <hwy/foreach_target.h>

#include "lowdim/compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

double sum_absolute(const MatrixField& actual, const MatrixField& target, MatrixField& gradient,
                    int first_cell, int end_cell) {
  const MatrixField::Shape shape = actual.shape();
  double total = 0;
  for (int i = 0; i < shape.order; ++i) {
    for (int j = i; j < (shape.diagonal ? i + 1 : shape.order); ++j) {
      const float* c = actual.plane(shape.entry(i, j));
      const float* t = target.plane(shape.entry(i, j));
      float* g = gradient.plane(shape.entry(i, j));
      Vec sum = zero();
      for (int cell = first_cell; cell < end_cell; cell += kLanes) {
        const Vec residual = load(c + cell) - load(t + cell);
        sum += hn::Abs(residual);
        store(hn::IfThenElseZero(residual != zero(), hn::CopySignToAbs(splat(1), residual)),
              g + cell);
      }
      total += (i == j ? 1.0 : 2.0) * sum_lanes(sum);
    }
  }
  return total;
}

// Planes from a cell onwards.
struct WhitenedRun {
  const float* actual;
  const float* target;
  const float* metric;
  float* gradient;
  std::ptrdiff_t pitch;
  int cells;
};

Vec sum_whitened_diagonal(const WhitenedRun run, int order) {
  Vec sum = zero();
  for (int i = 0; i < order; ++i) {
    for (std::ptrdiff_t at = i * run.pitch; at < i * run.pitch + run.cells; at += kLanes) {
      const Vec a = load(run.metric + at);
      const Vec whitened = a * (load(run.actual + at) - load(run.target + at));
      sum = hn::MulAdd(whitened, whitened, sum);
      if (run.gradient) store((a + a) * whitened, run.gradient + at);
    }
  }
  return sum;
}

// Calls use(j, Σ_k row[k] · matrix[k][j]) for j from `first`.
template <class Use>
HWY_INLINE void multiply_row(int order, const Vec* row, const Vec* matrix, int first,
                             const Use& use) {
  for_blocks<4>(first, order, [&]<int kWidth>(int j) LOWDIM_LAMBDA {
    Vec sums[kWidth];
    LOWDIM_UNROLLED for (Vec& sum : sums) sum = zero();
    HWY_UNROLL(4) for (int k = 0; k < order; ++k) {
      LOWDIM_UNROLLED for (int n = 0; n < kWidth; ++n) {
        sums[n] = hn::MulAdd(row[k], matrix[k * order + j + n], sums[n]);
      }
    }
    LOWDIM_UNROLLED for (int n = 0; n < kWidth; ++n) use(j + n, sums[n]);
  });
}

// `work` holds two matrices and a row.
HWY_INLINE Vec sum_whitened_full(const WhitenedRun run, int order, Vec* work) {
  Vec* residual = work;
  Vec* metric = work + order * order;
  Vec* product = metric + order * order;
  Vec sum = zero();
  for (int cell = 0; cell < run.cells; cell += kLanes) {
    std::ptrdiff_t at = cell;
    HWY_UNROLL(4) for (int i = 0; i < order; ++i) {
      HWY_UNROLL(4) for (int j = i; j < order; ++j, at += run.pitch) {
        residual[i * order + j] = residual[j * order + i] =
            load(run.actual + at) - load(run.target + at);
        metric[i * order + j] = metric[j * order + i] = load(run.metric + at);
      }
    }
    at = cell;
    HWY_UNROLL(4) for (int i = 0; i < order; ++i) {
      multiply_row(order, metric + i * order, residual, 0,
                   [&](int j, Vec value) LOWDIM_LAMBDA { product[j] = value; });
      Vec row_sum = zero();
      multiply_row(order, product, metric, i, [&](int j, Vec ara) LOWDIM_LAMBDA {
        row_sum = hn::MulAdd(i == j ? ara : ara + ara, residual[i * order + j], row_sum);
        if (run.gradient) store(ara + ara, run.gradient + at);
        at += run.pitch;
      });
      sum += row_sum;
    }
  }
  return sum;
}

double sum_whitened(const MatrixField& actual, const MatrixField& target, const MatrixField& metric,
                    MatrixField* gradient, int first_cell, int end_cell, float* scratch) {
  const WhitenedRun run{actual.plane(0) + first_cell,
                        target.plane(0) + first_cell,
                        metric.plane(0) + first_cell,
                        gradient ? gradient->plane(0) + first_cell : nullptr,
                        actual.pitch(),
                        end_cell - first_cell};
  const int order = actual.shape().order;
  if (actual.shape().diagonal) return sum_lanes(sum_whitened_diagonal(run, order));
  if (order == 4) {  // the default bank, whose matrices fit in registers
    Vec work[2 * 4 * 4 + 4];
    return sum_lanes(sum_whitened_full(run, 4, work));
  }
  return sum_lanes(sum_whitened_full(run, order, reinterpret_cast<Vec*>(scratch)));
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

constexpr int kCellsInRun = 1024;

}  // namespace

double absolute_distance(Compute& compute, const MatrixField& actual, const MatrixField& target,
                         MatrixField& gradient) {
  const auto kernel = LOWDIM_KERNEL(compute, sum_absolute);
  return sum_over_cells(compute, actual.shape(), kCellsInRun, 0,
                        [&](int first, int end, float* /*scratch*/) {
                          return kernel(actual, target, gradient, first, end);
                        });
}

double whitened_distance(Compute& compute, const MatrixField& actual, const MatrixField& target,
                         const MatrixField& metric, MatrixField* gradient) {
  const auto kernel = LOWDIM_KERNEL(compute, sum_whitened);
  const std::size_t order = actual.shape().order;
  return sum_over_cells(compute, actual.shape(), kCellsInRun, (2 * order + 1) * order * kMaxLanes,
                        [&](int first, int end, float* scratch) {
                          return kernel(actual, target, metric, gradient, first, end, scratch);
                        });
}

}  // namespace lowdim
#endif
