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

// Planes from a cell onwards, for the product A R A. That is half the gradient of tr(A R A R) if A
// is a metric, and otherwise the whitened residual, whose squares are summed.
struct WhitenedRun {
  const float* actual;
  const float* target;
  const float* metric;
  float* result;
  std::ptrdiff_t pitch;
  int cells;
  bool is_metric;

  HWY_INLINE Vec residual(std::ptrdiff_t at) const {
    return target ? load(actual + at) - load(target + at) : load(actual + at);
  }

  // A colour map has more planes than the processor's own prefetcher can follow.
  HWY_INLINE void prefetch(std::ptrdiff_t at) const {
    hwy::Prefetch(actual + at);
    hwy::Prefetch(metric + at);
    if (target) hwy::Prefetch(target + at);
    if (result) hwy::Prefetch(result + at);
  }

  // Stores an entry of the product, and returns what it is multiplied by in the sum.
  HWY_INLINE Vec keep(Vec product, Vec its_residual, std::ptrdiff_t at) const {
    if (result) store(is_metric ? product + product : product, result + at);
    return is_metric ? its_residual : product;
  }
};

Vec sum_whitened_diagonal(const WhitenedRun run, int order) {
  Vec sum = zero();
  for (int i = 0; i < order; ++i) {
    for (std::ptrdiff_t at = i * run.pitch; at < i * run.pitch + run.cells; at += kLanes) {
      const Vec a = load(run.metric + at);
      const Vec residual = run.residual(at);
      const Vec ara = a * residual * a;
      sum = hn::MulAdd(ara, run.keep(ara, residual, at), sum);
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
        residual[i * order + j] = residual[j * order + i] = run.residual(at);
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
        const std::ptrdiff_t place = shape.entry(i, j) * run.pitch + cell;
        if (order > 4) run.prefetch(place + kMaxLanes);
        const Vec factor = run.keep(ara, residual[i * order + j], place);
        block_sum = hn::MulAdd(i == j ? ara : ara + ara, factor, block_sum);
      });
      sum += block_sum;
    });
  }
  return sum;
}

double sum_whitened(const MatrixField& actual, const MatrixField* target, const MatrixField& metric,
                    bool is_metric, MatrixField* result, int first_cell, int end_cell,
                    float* scratch) {
  const WhitenedRun run{actual.plane(0) + first_cell,
                        target ? target->plane(0) + first_cell : nullptr,
                        metric.plane(0) + first_cell,
                        result ? result->plane(0) + first_cell : nullptr,
                        actual.pitch(),
                        end_cell - first_cell,
                        is_metric};
  const int order = actual.shape().order;
  if (actual.shape().diagonal) return sum_lanes(sum_whitened_diagonal(run, order));
  if (order == 4) {  // the default bank, whose matrices fit in registers
    Vec work[3 * 4 * 4];
    return sum_lanes(sum_whitened_full<kHas32Registers ? 4 : 2>(run, 4, work));
  }
  return sum_lanes(sum_whitened_full<kBlockHeight>(run, order, reinterpret_cast<Vec*>(scratch)));
}

void multiply_entries(const MatrixField& actual, const MatrixField* target,
                      const MatrixField& weights, MatrixField& result, int first_cell,
                      int end_cell) {
  for (int entry = 0; entry < actual.shape().entries(); ++entry) {
    const float* c = actual.plane(entry);
    const float* t = target ? target->plane(entry) : nullptr;
    const float* w = weights.plane(entry);
    float* z = result.plane(entry);
    for (int cell = first_cell; cell < end_cell; cell += kLanes) {
      store(load(w + cell) * (t ? load(c + cell) - load(t + cell) : load(c + cell)), z + cell);
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

int cells_in_run(const MatrixField& field) { return 5120 / field.shape().entries(); }

double multiply_both_sides(Compute& compute, const MatrixField& actual, const MatrixField* target,
                           const MatrixField& factor, bool is_metric, MatrixField* result) {
  const auto kernel = LOWDIM_KERNEL(compute, sum_whitened);
  const std::size_t order = actual.shape().order;
  return sum_over_cells(
      compute, actual.shape(), cells_in_run(actual), (2 * order + 4) * order * kMaxLanes,
      [&](int first, int end, float* scratch) {
        return kernel(actual, target, factor, is_metric, result, first, end, scratch);
      });
}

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
  return multiply_both_sides(compute, actual, &target, metric, true, gradient);
}

double whiten(Compute& compute, const MatrixField& actual, const MatrixField* target,
              const MatrixField& whitener, MatrixField& result) {
  return multiply_both_sides(compute, actual, target, whitener, false, &result);
}

void weigh_entries(Compute& compute, const MatrixField& actual, const MatrixField* target,
                   const MatrixField& weights, MatrixField& result) {
  const auto kernel = LOWDIM_KERNEL(compute, multiply_entries);
  sum_over_cells(compute, actual.shape(), cells_in_run(actual), 0,
                 [&](int first, int end, float* /*scratch*/) {
                   kernel(actual, target, weights, result, first, end);
                   return 0.0;
                 });
}

}  // namespace lowdim
#endif
