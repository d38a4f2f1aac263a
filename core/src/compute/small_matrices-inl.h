// Dense algebra on one matrix of some dozens of rows, with vectors along its rows.
#if defined(LOWDIM_SMALL_MATRICES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_SMALL_MATRICES_INL_H
#undef LOWDIM_SMALL_MATRICES_INL_H
#else
#define LOWDIM_SMALL_MATRICES_INL_H
#endif

#include <algorithm>

#include "compute/floats.h"
#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// A view. Its rows are whole vectors.
struct Matrix {
  float* values;
  int rows;
  int columns;

  float* row(std::ptrdiff_t index) const { return values + index * columns; }
  std::ptrdiff_t size() const { return std::ptrdiff_t{rows} * columns; }
  Matrix top(int count) const { return {values, count, columns}; }

  float trace() const {
    float sum = 0;
    for (int i = 0; i < rows; ++i) sum += row(i)[i];
    return sum;
  }

  void add_identity(float weight) const {
    for (int i = 0; i < rows; ++i) row(i)[i] += weight;
  }
};

// result = a_weight · a + b_weight · b
HWY_INLINE void mix(float a_weight, const Matrix a, float b_weight, const Matrix b,
                    const Matrix result) {
  for (std::ptrdiff_t at = 0; at < result.size(); at += kLanes) {
    store(hn::MulAdd(splat(a_weight), load(a.values + at), splat(b_weight) * load(b.values + at)),
          result.values + at);
  }
}

HWY_INLINE void scale(float factor, const Matrix a) { mix(factor, a, 0, a, a); }

// Both sides are whole vectors.
HWY_INLINE void transpose(const Matrix a, const Matrix result) {
  for (int i = 0; i < a.rows; i += kLanes) {
    for (int j = 0; j < a.columns; j += kLanes) {
      transpose(a.row(i) + j, a.columns, result.row(j) + i, result.columns);
    }
  }
}

// result = aᵀ b, or result += aᵀ b. The result's rows are a multiple of four.
template <bool kAdd = false>
HWY_NOINLINE void multiply(const Matrix a, const Matrix b, const Matrix result) {
  constexpr int kRows = 4;
  constexpr int kMostVectors = HWY_ARCH_WASM ? 2 : kHas32Registers ? 4 : 3;
  const auto panel = [&]<int kVectors>(int vector) LOWDIM_LAMBDA {
    for (int first = 0; first < result.rows; first += kRows) {
      float* corner = result.row(first) + vector * kLanes;
      Vec sums[kRows][kVectors];
      LOWDIM_UNROLLED for (int i = 0; i < kRows; ++i) {
        LOWDIM_UNROLLED for (int j = 0; j < kVectors; ++j) {
          sums[i][j] = kAdd ? load(corner + i * result.columns + j * kLanes) : zero();
        }
      }
      const float* left = a.values + first;
      const float* right = b.values + vector * kLanes;
      for (int k = 0; k < a.rows; ++k, left += a.columns, right += b.columns) {
        LOWDIM_UNROLLED for (int i = 0; i < kRows; ++i) {
          LOWDIM_UNROLLED for (int j = 0; j < kVectors; ++j) {
            sums[i][j] = hn::MulAdd(splat(left[i]), load(right + j * kLanes), sums[i][j]);
          }
        }
      }
      LOWDIM_UNROLLED for (int i = 0; i < kRows; ++i) {
        LOWDIM_UNROLLED for (int j = 0; j < kVectors; ++j) {
          store(sums[i][j], corner + i * result.columns + j * kLanes);
        }
      }
    }
  };
  // A last panel of one vector would wait on its own sums, so the last four go in pairs.
  const int vectors = result.columns / kLanes;
  const int paired = vectors >= 4 && vectors % kMostVectors == 1 ? 4 : 0;
  for_blocks<kMostVectors>(0, vectors - paired, panel);
  for (int vector = vectors - paired; vector < vectors; vector += 2) {
    panel.template operator()<2>(vector);
  }
}

// Of a positive definite matrix, in place, by the sweep operator (Goodnight, 1979). With a
// diagonal of at most one, sweeping on the pivot d = a_pp is a −= u uᵀ/d, where u is row p less one
// at p; all the sweeps leave 2I − a⁻¹. Eight are applied at once. `work` holds sixteen rows.
HWY_NOINLINE inline void invert(const Matrix a, float* work) {
  constexpr int kSweeps = 8;
  const Matrix rows{work, kSweeps, a.columns};
  const Matrix scaled_rows{rows.row(kSweeps), kSweeps, a.columns};
  float largest = 0;
  for (int i = 0; i < a.rows; ++i) largest = std::max(largest, a.row(i)[i]);
  scale(1 / largest, a);
  for (int first = 0; first < a.rows; first += kSweeps) {
    for (int k = 0; k < kSweeps; ++k) {
      const int p = first + k;
      float pivot = a.row(p)[p];
      for (int done = 0; done < k; ++done) pivot += rows.row(done)[p] * scaled_rows.row(done)[p];
      for (int at = 0; at < a.columns; at += kLanes) {
        Vec u = load(a.row(p) + at);
        for (int done = 0; done < k; ++done) {
          u = hn::MulAdd(splat(rows.row(done)[p]), load(scaled_rows.row(done) + at), u);
        }
        u -= hn::IfThenElseZero(hn::Iota(Tag(), 0) == splat(static_cast<float>(p - at)), splat(1));
        store(u, rows.row(k) + at);
        store(u * splat(-1 / pivot), scaled_rows.row(k) + at);
      }
    }
    multiply<true>(rows, scaled_rows, a);
  }
  scale(-1 / largest, a);
  a.add_identity(2 / largest);
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
