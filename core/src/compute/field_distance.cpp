#include "compute/field_distance.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/field_distance.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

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

// Calls use(i, j, Σ_k rows[i][k] · matrix[j][k]) for i below kHeight and j from `first`.
template <int kHeight, class Use>
HWY_INLINE void multiply_rows(int order, const Vec* rows, const Vec* matrix, int first,
                              const Use& use) {
  constexpr int kMostWidth = kHas32Registers ? 4 : 3;
  for_blocks<kMostWidth>(first, order, [&]<int kWidth>(int j) LOWDIM_LAMBDA {
    Vec sums[kHeight][kWidth];
    LOWDIM_UNROLLED for (int at = 0; at < kHeight * kWidth; ++at) {
      sums[at / kWidth][at % kWidth] = zero();
    }
    for (int k = 0; k < order; ++k) {
      LOWDIM_UNROLLED for (int at = 0; at < kHeight * kWidth; ++at) {
        const int m = at / kWidth;
        const int n = at % kWidth;
        sums[m][n] = hn::MulAdd(rows[m * order + k], matrix[(j + n) * order + k], sums[m][n]);
      }
    }
    LOWDIM_UNROLLED for (int at = 0; at < kHeight * kWidth; ++at) {
      use(at / kWidth, j + at % kWidth, sums[at / kWidth][at % kWidth]);
    }
  });
}

inline constexpr int kBlockHeight = kHas32Registers ? 4 : 3;

// `work` holds two matrices and a block of rows.
template <int kMostHeight>
HWY_INLINE Vec sum_whitened_full(const WhitenedRun run, int order, Vec* work) {
  const MatrixField::Shape shape{.order = order};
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
    for_blocks<kMostHeight>(0, order, [&]<int kHeight>(int top) LOWDIM_LAMBDA {
      multiply_rows<kHeight>(order, metric + top * order, residual, 0,
                             [&](int m, int j, Vec ar)
                                 LOWDIM_LAMBDA { product[m * order + j] = ar; });
      Vec block_sum = zero();
      multiply_rows<kHeight>(order, product, metric, top, [&](int m, int j, Vec ara) LOWDIM_LAMBDA {
        const int i = top + m;
        if (j < i) return;
        block_sum = hn::MulAdd(i == j ? ara : ara + ara, residual[i * order + j], block_sum);
        if (run.gradient) store(ara + ara, run.gradient + shape.entry(i, j) * run.pitch + cell);
      });
      sum += block_sum;
    });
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
    Vec work[3 * 4 * 4];
    return sum_lanes(sum_whitened_full<kHas32Registers ? 4 : 2>(run, 4, work));
  }
  return sum_lanes(sum_whitened_full<kBlockHeight>(run, order, reinterpret_cast<Vec*>(scratch)));
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

int cells_in_run(const MatrixField& field) { return 5120 / field.shape().entries(); }

}  // namespace

double absolute_distance(Compute& compute, const MatrixField& actual, const MatrixField& target,
                         MatrixField& gradient) {
  const auto kernel = LOWDIM_KERNEL(compute, sum_absolute);
  return sum_over_cells(compute, actual.shape(), cells_in_run(actual), 0,
                        [&](int first, int end, float* /*scratch*/) {
                          return kernel(actual, target, gradient, first, end);
                        });
}

double whitened_distance(Compute& compute, const MatrixField& actual, const MatrixField& target,
                         const MatrixField& metric, MatrixField* gradient) {
  const auto kernel = LOWDIM_KERNEL(compute, sum_whitened);
  const std::size_t order = actual.shape().order;
  return sum_over_cells(compute, actual.shape(), cells_in_run(actual),
                        (2 * order + 4) * order * kMaxLanes,
                        [&](int first, int end, float* scratch) {
                          return kernel(actual, target, metric, gradient, first, end, scratch);
                        });
}

}  // namespace lowdim
#endif
