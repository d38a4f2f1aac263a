#include "compute/normalization.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/normalization.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// (C_ii + floor)^(−1/4), in a row of `run` floats for each i.
void store_roots(const MatrixField& field, float floor, int first_cell, int cells, int run,
                 float* roots) {
  for (int i = 0; i < field.shape().order; ++i) {
    const float* variances = field.plane(field.shape().entry(i, i)) + first_cell;
    for (int at = 0; at < cells; at += kLanes) {
      store(splat(1) / hn::Sqrt(hn::Sqrt(load(variances + at) + splat(floor))),
            roots + i * run + at);
    }
  }
}

void normalize_run(const MatrixField& field, float floor, float* planes, int first_cell,
                   int end_cell, float* roots) {
  const MatrixField::Shape shape = field.shape();
  const int cells = end_cell - first_cell;
  const int run = round_up(cells, kLanes);
  store_roots(field, floor, first_cell, cells, run, roots);
  for (int i = 0; i < shape.order; ++i) {
    for (int j = i; j < (shape.diagonal ? i + 1 : shape.order); ++j) {
      const float* from = field.plane(shape.entry(i, j)) + first_cell;
      float* to = planes + std::ptrdiff_t{shape.entry(i, j)} * shape.cells() + first_cell;
      for (int at = 0; at < cells; at += kLanes) {
        const Vec value = load(from + at) * load(roots + i * run + at) * load(roots + j * run + at);
        store_at_most(value, cells - at, to + at);
      }
    }
  }
}

// With r_i the roots, ∂p_ij/∂C_ij = r_i r_j, and each r_i adds −¼ r_i⁴ p_ij to ∂p_ij/∂C_ii.
void back_propagate_run(const float* plane_gradient, float floor, MatrixField& field,
                        int first_cell, int end_cell, float* roots) {
  const MatrixField::Shape shape = field.shape();
  const int cells = end_cell - first_cell;
  const int run = round_up(cells, kLanes);
  store_roots(field, floor, first_cell, cells, run, roots);
  float* sums = roots + shape.order * run;
  std::fill_n(sums, shape.order * run, 0.0F);
  for (int i = 0; i < shape.order; ++i) {
    for (int j = i; j < (shape.diagonal ? i + 1 : shape.order); ++j) {
      float* entries = field.plane(shape.entry(i, j)) + first_cell;
      const float* from =
          plane_gradient + std::ptrdiff_t{shape.entry(i, j)} * shape.cells() + first_cell;
      for (int at = 0; at < cells; at += kLanes) {
        const Vec direct = load_at_most(from + at, cells - at) * load(roots + i * run + at) *
                           load(roots + j * run + at);
        const Vec share = direct * load(entries + at);
        store(load(sums + i * run + at) + share, sums + i * run + at);
        store(load(sums + j * run + at) + share, sums + j * run + at);
        store(splat(i == j ? 1 : 0.5F) * direct, entries + at);
      }
    }
    float* variances = field.plane(shape.entry(i, i)) + first_cell;
    for (int at = 0; at < cells; at += kLanes) {
      const Vec square = load(roots + i * run + at) * load(roots + i * run + at);
      const Vec through_root = splat(0.25F) * square * square * load(sums + i * run + at);
      store(load(variances + at) - through_root, variances + at);
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

constexpr int kCellsInRun = 512;

template <class Work>
void for_each_run(Compute& compute, const MatrixField::Shape& shape, const Work& work) {
  sum_over_cells(compute, shape, kCellsInRun, std::size_t{2} * kCellsInRun * shape.order,
                 [&](int first, int end, float* scratch) {
                   work(first, end, scratch);
                   return 0.0;
                 });
}

}  // namespace

void normalize_entries(Compute& compute, const MatrixField& field, float floor,
                       std::span<float> planes) {
  const auto kernel = LOWDIM_KERNEL(compute, normalize_run);
  for_each_run(compute, field.shape(), [&](int first, int end, float* scratch) {
    kernel(field, floor, planes.data(), first, end, scratch);
  });
}

void back_propagate_normalization(Compute& compute, std::span<const float> plane_gradient,
                                  float floor, MatrixField& field) {
  const auto kernel = LOWDIM_KERNEL(compute, back_propagate_run);
  for_each_run(compute, field.shape(), [&](int first, int end, float* scratch) {
    kernel(plane_gradient.data(), floor, field, first, end, scratch);
  });
}

}  // namespace lowdim
#endif
