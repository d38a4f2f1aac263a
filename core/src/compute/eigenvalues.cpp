#include "compute/eigenvalues.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/eigenvalues.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Cyclic Jacobi rotations on a matrix in each lane. They need no branch that depends on a lane, and
// they find the small eigenvalues of a covariance to high relative accuracy (Demmel and Veselić).
class Jacobi {
 public:
  // `work` holds two matrices.
  Jacobi(int order, Vec* work) : order_(order), matrix_(work), vectors_(work + order * order) {}

  void decompose(const MatrixField& field, int cell, Vec* eigenvalues) {
    Vec largest = splat(1e-30F);
    for (int entry = 0; entry < field.shape().entries(); ++entry) {
      largest = hn::Max(largest, hn::Abs(load(field.plane(entry) + cell)));
    }
    const Vec to_unit = splat(1) / largest;
    for (int i = 0, entry = 0; i < order_; ++i) {
      for (int j = i; j < order_; ++j, ++entry) {
        a(i, j) = load(field.plane(entry) + cell) * to_unit;
        vector(i)[j] = vector(j)[i] = splat(i == j ? 1 : 0);
      }
    }
    constexpr int kMostSweeps = 30;  // convergence is quadratic: five to eight are usual
    for (int sweeps = 0; sweeps < kMostSweeps && sweep(); ++sweeps) {
    }
    for (int i = 0; i < order_; ++i) eigenvalues[i] = a(i, i) * largest;
  }

  void compose(const Vec* eigenvalues, MatrixField& field, int cell) {
    Vec* scaled = matrix_;
    for (int i = 0, entry = 0; i < order_; ++i) {
      for (int k = 0; k < order_; ++k) scaled[k] = eigenvalues[k] * vector(k)[i];
      for (int j = i; j < order_; ++j, ++entry) {
        Vec sum = zero();
        for (int k = 0; k < order_; ++k) sum = hn::MulAdd(scaled[k], vector(k)[j], sum);
        store(sum, field.plane(entry) + cell);
      }
    }
  }

 private:
  Vec& a(int i, int j) { return matrix_[i * order_ + j]; }  // i ≤ j
  Vec* vector(int k) { return vectors_ + k * order_; }

  // Whether anything was left to rotate.
  bool sweep() {
    bool rotated = false;
    for (int p = 0; p < order_; ++p) {
      for (int q = p + 1; q < order_; ++q) {
        const Vec negligible = hn::MulAdd(splat(1e-13F), hn::Abs(a(p, p) * a(q, q)), splat(1e-24F));
        const auto needed = a(p, q) * a(p, q) > negligible;
        if (hn::AllFalse(Tag(), needed)) continue;
        rotate(p, q, hn::IfThenElseZero(needed, a(p, q)));
        rotated = true;
      }
    }
    return rotated;
  }

  // By the smaller of the two angles that make a(p, q) zero (Golub and Van Loan, section 8.5).
  HWY_INLINE void rotate(int p, int q, Vec off_diagonal) {
    const Vec gap = splat(0.5F) * (a(q, q) - a(p, p));
    const Vec radius = hn::Sqrt(gap * gap + off_diagonal * off_diagonal + splat(1e-36F));
    const Vec tangent = off_diagonal / (gap + hn::CopySignToAbs(radius, gap));
    const Vec cosine = splat(1) / hn::Sqrt(hn::MulAdd(tangent, tangent, splat(1)));
    const Vec sine = tangent * cosine;
    const auto turn = [&](Vec& x, Vec& y) LOWDIM_LAMBDA {
      const Vec old_x = x;
      x = cosine * old_x - sine * y;
      y = sine * old_x + cosine * y;
    };
    a(p, p) -= tangent * off_diagonal;
    a(q, q) += tangent * off_diagonal;
    a(p, q) = zero();
    for (int k = 0; k < p; ++k) turn(a(k, p), a(k, q));
    for (int k = p + 1; k < q; ++k) turn(a(p, k), a(k, q));
    for (int k = q + 1; k < order_; ++k) turn(a(p, k), a(q, k));
    for (int k = 0; k < order_; ++k) turn(vector(p)[k], vector(q)[k]);
  }

  const int order_;
  Vec* const matrix_;
  Vec* const vectors_;
};

double apply_rule(const MatrixField& field, const EigenvalueRule& rule, MatrixField* result,
                  int first_cell, int end_cell, float* scratch) {
  const int order = field.shape().order;
  const bool diagonal = field.shape().diagonal;
  float* by_lane = scratch;
  float* of_cell = scratch + order * kLanes;
  Vec* eigenvalues = reinterpret_cast<Vec*>(by_lane);
  Jacobi jacobi(order, eigenvalues + 2 * order);
  double sum = 0;
  for (int cell = first_cell; cell < end_cell; cell += kLanes) {
    if (diagonal) {
      for (int i = 0; i < order; ++i) eigenvalues[i] = load(field.plane(i) + cell);
    } else {
      jacobi.decompose(field, cell, eigenvalues);
    }
    for (int lane = 0; lane < kLanes && cell + lane < end_cell; ++lane) {
      for (int i = 0; i < order; ++i) of_cell[i] = by_lane[i * kLanes + lane];
      sum += rule(cell + lane, std::span(of_cell, order));
      for (int i = 0; i < order; ++i) by_lane[i * kLanes + lane] = of_cell[i];
    }
    if (result && diagonal) {
      for (int i = 0; i < order; ++i) store(eigenvalues[i], result->plane(i) + cell);
    } else if (result) {
      jacobi.compose(eigenvalues, *result, cell);
    }
  }
  return sum;
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {

double apply_to_eigenvalues(Compute& compute, const MatrixField& field, const EigenvalueRule& rule,
                            MatrixField* result) {
  const auto kernel = LOWDIM_KERNEL(compute, apply_rule);
  const std::size_t order = field.shape().order;
  return sum_over_cells(compute, field.shape(), 1024 / field.shape().entries(),
                        2 * (order + 1) * order * kMaxLanes,
                        [&](int first, int end, float* scratch) {
                          return kernel(field, rule, result, first, end, scratch);
                        });
}

}  // namespace lowdim
#endif
