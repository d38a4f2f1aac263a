// The window's pass down the columns of one strip, and its adjoint.
#if defined(LOWDIM_COLUMN_POOLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_COLUMN_POOLING_INL_H
#undef LOWDIM_COLUMN_POOLING_INL_H
#else
#define LOWDIM_COLUMN_POOLING_INL_H
#endif

#include <algorithm>
#include <span>

#include "compute/lanes-inl.h"
#include "compute/pooler.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// A piece of the upper triangle, small enough for the registers.
enum class Piece { kDiagonal, kWhole, kTriangle, kRectangle };

template <Piece kPiece, int kHeight, int kWidth>
struct Block {
  static constexpr int kRows = kHeight;
  static constexpr int kColumns = kWidth;
  static constexpr bool kOnDiagonal = kPiece != Piece::kRectangle;
  static constexpr bool kDiagonalOnly = kPiece == Piece::kDiagonal;
  // No other block reads its responses.
  static constexpr bool kAlone = kDiagonalOnly || kPiece == Piece::kWhole;
  int first_row;
  int first_column;

  // Of entry (i, j) among a cell row's vectors.
  HWY_INLINE std::ptrdiff_t offset(const MatrixField::Shape& matrix, int i, int j) const {
    if constexpr (kDiagonalOnly) return (first_row + i) * kLanes;
    if constexpr (kAlone) return MatrixField::Shape{.order = kRows}.entry(i, j) * kLanes;
    return (matrix.entry(first_row + i, first_column) + j) * kLanes;
  }

  // Calls work(i, j) for each entry, counted from the block's corner.
  template <class Work>
  static HWY_INLINE void for_entries(const Work& work) {
    LOWDIM_UNROLLED for (int i = 0; i < kRows; ++i) {
      LOWDIM_UNROLLED for (int j = 0; j < kColumns; ++j) {
        if (kPiece == Piece::kRectangle || j == i || (!kDiagonalOnly && j > i)) {
          work(i, j);
        }
      }
    }
  }
};

inline constexpr int kBlockSide = 4;

template <class Work>
HWY_INLINE void for_matrix_blocks(const MatrixField::Shape& matrix, const Work& work) {
  for_blocks<kBlockSide>(0, matrix.order, [&]<int kRows>(int i) LOWDIM_LAMBDA {
    if (matrix.diagonal) return work(Block<Piece::kDiagonal, kRows, kRows>{i, i});
    if (matrix.order == kRows) return work(Block<Piece::kWhole, kRows, kRows>{0, 0});
    work(Block<Piece::kTriangle, kRows, kRows>{i, i});
    if constexpr (kRows == kBlockSide) {
      for_blocks<kHas32Registers ? 4 : 2>(i + kRows, matrix.order,
                                          [&]<int kColumns>(int j) LOWDIM_LAMBDA {
                                            work(Block<Piece::kRectangle, kRows, kColumns>{i, j});
                                          });
    }
  });
}

// Some rows of one strip of the responses.
struct StripRows {
  int first;
  int end;
  float* responses;  // at the first row
  std::ptrdiff_t plane_pitch;
  std::ptrdiff_t strip_pitch;  // to the next strip, which is fetched meanwhile
  float* lines;                // [cell row][entry][lane]
  int first_cell_row;          // at the top of the lines
};

// Pools one block of products into the lines.
template <class B>
HWY_NOINLINE void pool_down(const Pooler::Shape& shape, const B block, const StripRows rows) {
  const MatrixField::Shape matrix = shape.field;
  const std::span taps = shape.taps;
  const int stride = shape.stride;
  const int components = shape.components;
  const std::ptrdiff_t pitch = rows.plane_pitch;
  const std::ptrdiff_t to_columns =
      B::kOnDiagonal ? 0 : (block.first_column - block.first_row) * pitch;
  const float* top = rows.responses + block.first_row * pitch;
  float* line = rows.lines;
  for (int row = rows.first; row < rows.end; row += stride) {
    Vec sums[B::kRows][B::kColumns];
    B::for_entries([&](int i, int j) LOWDIM_LAMBDA { sums[i][j] = zero(); });
    for (int component = 0; component < components; ++component) {
      const float* y = top + component * matrix.order * pitch;
      if constexpr (B::kOnDiagonal) {
        for (std::ptrdiff_t at = 0; at < stride * kLanes; at += kMaxLanes) {
          LOWDIM_UNROLLED for (int i = 0; i < B::kRows; ++i)
              hwy::Prefetch(y + rows.strip_pitch + i * pitch + at);
        }
      }
      for (const float tap : taps) {
        const Vec weight = splat(tap);
        B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
          sums[i][j] = hn::MulAdd(weight * load(y + i * pitch), load(y + to_columns + j * pitch),
                                  sums[i][j]);
        });
        y += kLanes;
      }
    }
    B::for_entries([&](int i, int j)
                       LOWDIM_LAMBDA { store(sums[i][j], line + block.offset(matrix, i, j)); });
    top += stride * kLanes;
    line += matrix.entries() * kLanes;
  }
}

// One block's share of G y, for one row of one component. A block that is alone replaces y, and the
// others add to `sums`.
template <class B>
HWY_INLINE void multiply_responses(const B block, const Vec (&g)[B::kRows][B::kColumns], float* y,
                                   std::ptrdiff_t pitch, float* sums) {
  const int first_column = B::kOnDiagonal ? block.first_row : block.first_column;
  const auto for_each_sum = [&]<int kCount, int kTerms>(int first, int first_term,
                                                        const auto& factor) LOWDIM_LAMBDA {
    Vec terms[kTerms];
    LOWDIM_UNROLLED for (int j = 0; j < kTerms; ++j) terms[j] = load(y + (first_term + j) * pitch);
    LOWDIM_UNROLLED for (int i = 0; i < kCount; ++i) {
      Vec sum = B::kAlone ? factor(i, i) * terms[i % kTerms] : load(sums + (first + i) * kLanes);
      LOWDIM_UNROLLED for (int j = 0; j < kTerms; ++j) {
        if (!B::kAlone || (i != j && !B::kDiagonalOnly))
          sum = hn::MulAdd(factor(i, j), terms[j], sum);
      }
      store(sum, B::kAlone ? y + (first + i) * pitch : sums + (first + i) * kLanes);
    }
  };
  for_each_sum.template operator()<B::kRows, B::kColumns>(
      block.first_row, first_column, [&](int i, int j) LOWDIM_LAMBDA {
        return B::kOnDiagonal ? g[std::min(i, j)][std::max(i, j)] : g[i][j];
      });
  if constexpr (!B::kOnDiagonal) {
    for_each_sum.template operator()<B::kColumns, B::kRows>(
        first_column, block.first_row, [&](int j, int i) LOWDIM_LAMBDA { return g[i][j]; });
  }
}

// The adjoint: G is interpolated between the cell rows. `sums` is [row][response][lane].
template <class B>
HWY_NOINLINE void spread_down(const Pooler::Shape& shape, const B block, const StripRows rows,
                              float* sums) {
  const MatrixField::Shape matrix = shape.field;
  const float* taps = shape.taps.data();
  const int window = shape.window();
  const std::ptrdiff_t stride = shape.stride;
  const int components = shape.components;
  const std::ptrdiff_t line_pitch = matrix.entries() * kLanes;
  const std::ptrdiff_t pitch = rows.plane_pitch;
  float* y = rows.responses;

  // Each run of rows lies under the same windows, of which the lowest is in `cell_row`.
  for (int row = rows.first, cell_row = rows.first / stride; row < rows.end; ++cell_row) {
    const int end = cell_row + 1 < matrix.rows ? row + stride : rows.end;
    const float* lowest = rows.lines + (cell_row - rows.first_cell_row) * line_pitch;
    for (const float* first_tap = taps; row < end; ++row, ++first_tap, y += kLanes) {
      Vec g[B::kRows][B::kColumns];
      B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
        g[i][j] = splat(*first_tap) * load(lowest + block.offset(matrix, i, j));
      });
      const float* line = lowest;
      const std::ptrdiff_t end_tap = std::min(window, row + 1);
      for (std::ptrdiff_t t = first_tap - taps + stride; t < end_tap; t += stride) {
        line -= line_pitch;
        B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
          g[i][j] = hn::MulAdd(splat(taps[t]), load(line + block.offset(matrix, i, j)), g[i][j]);
        });
      }
      float* of_component = y;
      for (int component = 0; component < components; ++component) {
        if constexpr (B::kOnDiagonal) {
          LOWDIM_UNROLLED for (int i = 0; i < B::kRows; ++i)
              hwy::Prefetch(of_component + rows.strip_pitch + (block.first_row + i) * pitch);
        }
        multiply_responses(block, g, of_component, pitch, sums);
        of_component += matrix.order * pitch;
        sums += matrix.order * kLanes;
      }
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
