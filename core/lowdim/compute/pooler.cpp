#include "lowdim/compute/pooler.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lowdim/compute/pooler.cpp"
#include <hwy/foreach_target.h>

#include "lowdim/compute/row_pooling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// A piece of the upper triangle, small enough for the registers.
enum class Piece { kDiagonal, kTriangle, kRectangle };

template <Piece kPiece, int kHeight, int kWidth>
struct Block {
  static constexpr int kRows = kHeight;
  static constexpr int kColumns = kWidth;
  static constexpr bool kOnDiagonal = kPiece != Piece::kRectangle;
  int first_row;
  int first_column;

  // Calls work(i, j) for each entry, counted from the block's corner.
  template <class Work>
  static HWY_INLINE void for_entries(const Work& work) {
    LOWDIM_UNROLLED for (int i = 0; i < kRows; ++i) {
      LOWDIM_UNROLLED for (int j = 0; j < kColumns; ++j) {
        if (kPiece == Piece::kRectangle || j == i || (kPiece == Piece::kTriangle && j > i)) {
          work(i, j);
        }
      }
    }
  }
};

template <class Work>
HWY_INLINE void for_matrix_blocks(const MatrixField::Shape& matrix, const Work& work) {
  for_blocks<4>(0, matrix.order, [&]<int kRows>(int i) LOWDIM_LAMBDA {
    if (matrix.diagonal) return work(Block<Piece::kDiagonal, kRows, kRows>{i, i});
    work(Block<Piece::kTriangle, kRows, kRows>{i, i});
    if constexpr (kRows == 4) {
      for_blocks<kHas32Registers ? 4 : 2>(i + 4, matrix.order,
                                          [&]<int kColumns>(int j) LOWDIM_LAMBDA {
                                            work(Block<Piece::kRectangle, 4, kColumns>{i, j});
                                          });
    }
  });
}

// Between the two passes of the window: [cell row][entry][response column], for one tile.
struct Lines {
  float* values;
  std::ptrdiff_t entry_pitch;
  std::ptrdiff_t row_pitch;

  Lines(float* memory, const Pooler::Shape& shape, int columns)
      : values(memory),
        entry_pitch(static_cast<std::ptrdiff_t>(odd_pitch(columns))),
        row_pitch(entry_pitch * shape.field.entries()) {}

  float* line(int row, int entry) const { return values + row * row_pitch + entry * entry_pitch; }
};

// Pools one block of products down one strip, for `rows` cell rows.
template <class B>
HWY_NOINLINE void pool_down(const Pooler::Shape& shape, const B block, const float* responses,
                            std::ptrdiff_t plane_pitch, int rows, const Lines lines) {
  const MatrixField::Shape matrix = shape.field;
  const float* taps = shape.taps.data();
  const int window = shape.window();
  for (int row = 0; row < rows; ++row, responses += shape.stride * kLanes) {
    Vec sums[B::kRows][B::kColumns];
    B::for_entries([&](int i, int j) LOWDIM_LAMBDA { sums[i][j] = zero(); });
    for (int summand = 0; summand < shape.summands; ++summand) {
      const float* y = responses + summand * matrix.order * plane_pitch;
      for (int t = 0; t < window; ++t, y += kLanes) {
        const Vec weight = splat(taps[t]);
        B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
          const int first_column = B::kOnDiagonal ? block.first_row : block.first_column;
          sums[i][j] = hn::MulAdd(weight * load(y + (block.first_row + i) * plane_pitch),
                                  load(y + (first_column + j) * plane_pitch), sums[i][j]);
        });
      }
    }
    B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
      store(sums[i][j], lines.line(row, matrix.entry(block.first_row + i, block.first_column + j)));
    });
  }
}

void pool_tile(const Pooler::Shape& shape, const Pooler::Tile& tile, const Planes& responses,
               MatrixField& moments, float* scratch) {
  const int rows = tile.end_row - tile.first_row;
  const int cells = tile.end_column - tile.first_column;
  const int first_plane = tile.image * shape.summands * shape.field.order;
  const int first_strip = static_cast<int>(tile.first_column * shape.stride / kLanes);
  const RowPooling across(shape.taps, shape.stride, cells);
  const Lines lines(scratch, shape, across.line_floats());

  for (int strip = 0; strip * kLanes < shape.extent(cells); ++strip) {
    const float* y =
        responses.strip(first_plane, first_strip + strip, tile.first_row * shape.stride);
    Lines strip_lines = lines;
    strip_lines.values += strip * kLanes;
    for_matrix_blocks(shape.field, [&](auto block) LOWDIM_LAMBDA {
      pool_down(shape, block, y, responses.plane_pitch(), rows, strip_lines);
    });
  }
  for (int row = 0; row < rows; ++row) {
    const int field_row = tile.image * shape.field.rows + tile.first_row + row;
    across.pool(lines.line(row, 0), lines.entry_pitch, shape.field.entries(),
                moments.plane(0) + field_row * shape.field.columns + tile.first_column,
                moments.pitch(), lines.line(rows, 0));
  }
}

// The response rows [first, end) of one strip, with the cell rows whose windows cover them.
struct StripRows {
  int first;
  int end;
  int first_cell_row;  // the one at the top of the lines
  const float* responses;
  std::ptrdiff_t plane_pitch;
  float* gradient;  // [plane][row]
};

// Adds one block's share of G y, with G interpolated between the cell rows.
template <class B>
HWY_NOINLINE void spread_down(const Pooler::Shape& shape, const B block, const StripRows rows,
                              const Lines lines) {
  const MatrixField::Shape matrix = shape.field;
  const float* taps = shape.taps.data();
  const int window = shape.window();
  const int stride = shape.stride;
  const std::ptrdiff_t gradient_pitch = (rows.end - rows.first) * kLanes;
  std::ptrdiff_t offsets[B::kRows][B::kColumns];
  B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
    offsets[i][j] = matrix.entry(block.first_row + i, block.first_column + j) * lines.entry_pitch;
  });

  int cell_row = rows.first / stride;
  for (int row = rows.first; row < rows.end; ++row) {
    if (row == (cell_row + 1) * stride && cell_row + 1 < matrix.rows) ++cell_row;
    Vec g[B::kRows][B::kColumns];
    B::for_entries([&](int i, int j) LOWDIM_LAMBDA { g[i][j] = zero(); });
    const float* line = lines.line(cell_row - rows.first_cell_row, 0);
    for (int t = row - cell_row * stride; t < std::min(window, row + 1); t += stride) {
      const Vec weight = splat(taps[t]);
      B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
        g[i][j] = hn::MulAdd(weight, load(line + offsets[i][j]), g[i][j]);
      });
      line -= lines.row_pitch;
    }

    for (int summand = 0; summand < shape.summands; ++summand) {
      const std::ptrdiff_t plane = summand * matrix.order;
      const float* y = rows.responses + plane * rows.plane_pitch + (row - rows.first) * kLanes;
      float* to = rows.gradient + plane * gradient_pitch + (row - rows.first) * kLanes;
      const int first_column = B::kOnDiagonal ? block.first_row : block.first_column;
      Vec along_rows[B::kRows];
      Vec along_columns[B::kColumns];
      LOWDIM_UNROLLED for (Vec& sum : along_rows) sum = zero();
      LOWDIM_UNROLLED for (Vec& sum : along_columns) sum = zero();
      B::for_entries([&](int i, int j) LOWDIM_LAMBDA {
        const Vec y_i = load(y + (block.first_row + i) * rows.plane_pitch);
        const Vec y_j = load(y + (first_column + j) * rows.plane_pitch);
        along_rows[i] = hn::MulAdd(g[i][j], y_j, along_rows[i]);
        Vec& mirrored = B::kOnDiagonal ? along_rows[j] : along_columns[j];
        if (!B::kOnDiagonal || i != j) mirrored = hn::MulAdd(g[i][j], y_i, mirrored);
      });
      const auto add = [&](int index, Vec sum) LOWDIM_LAMBDA {
        store(load(to + index * gradient_pitch) + sum, to + index * gradient_pitch);
      };
      LOWDIM_UNROLLED for (int i = 0; i < B::kRows; ++i) add(block.first_row + i, along_rows[i]);
      if constexpr (!B::kOnDiagonal) {
        LOWDIM_UNROLLED for (int j = 0; j < B::kColumns; ++j) {
          add(first_column + j, along_columns[j]);
        }
      }
    }
  }
}

// A tile owns the responses from its first window's corner up to the next tile's.
void back_propagate_tile(const Pooler::Shape& shape, const Pooler::Tile& tile,
                         const MatrixField& gradient, Planes& responses, float* scratch) {
  const MatrixField::Shape& field = shape.field;
  const int stride = shape.stride;
  const int end_row = tile.end_row == field.rows ? responses.rows() : tile.end_row * stride;
  const int end_column =
      tile.end_column == field.columns ? responses.columns() : tile.end_column * stride;
  const int columns = end_column - tile.first_column * stride;
  const RowPooling across(shape.taps, stride, ceil_div(round_up(columns, kLanes), stride));
  const Lines lines(scratch, shape, across.line_floats());
  const int first_cell_row = std::max(0, tile.first_row - across.reach());
  float* work = lines.line(tile.end_row - first_cell_row, 0);

  for (int row = first_cell_row; row < tile.end_row; ++row) {
    across.spread_twice(gradient.plane(0) + (tile.image * field.rows + row) * field.columns,
                        gradient.pitch(), field.columns, tile.first_column, field.entries(),
                        lines.line(row - first_cell_row, 0), lines.entry_pitch, work);
  }

  const int planes = shape.summands * field.order;
  const int first_row = tile.first_row * stride;
  const std::ptrdiff_t floats = (end_row - first_row) * kLanes;
  const int first_strip = static_cast<int>(tile.first_column * stride / kLanes);
  std::fill_n(work, planes * floats, 0.0F);
  for (int strip = 0; strip * kLanes < columns; ++strip) {
    float* y = responses.strip(tile.image * planes, first_strip + strip, first_row);
    const StripRows rows{first_row, end_row, first_cell_row, y, responses.plane_pitch(), work};
    Lines strip_lines = lines;
    strip_lines.values += strip * kLanes;
    for_matrix_blocks(
        field, [&](auto block) LOWDIM_LAMBDA { spread_down(shape, block, rows, strip_lines); });
    for (int plane = 0; plane < planes; ++plane) {
      float* from = work + plane * floats;
      float* to = y + plane * rows.plane_pitch;
      for (std::ptrdiff_t at = 0; at < floats; at += kLanes) {
        store(load(from + at), to + at);
        store(zero(), from + at);
      }
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {

Pooler::Pooler(Compute& compute, Shape shape) : compute_(compute), shape_(std::move(shape)) {
  const MatrixField::Shape& field = shape_.field;
  const int stride = shape_.stride;
  const int reach = ceil_div(shape_.window(), stride);
  // Tiles start on whole vectors. They are several windows high, since neighbours repeat the work
  // of one, and narrow enough that their lines stay in the cache.
  const int most_rows = std::max(4 * reach, 32 / stride);
  const int most_columns = std::max(2 * reach, 4096 / (field.entries() * stride));
  const int rows = ceil_div(field.rows, ceil_div(field.rows, most_rows));
  const int columns = round_up(
      ceil_div(field.columns, ceil_div(field.columns, std::max(most_columns, 1))), kMaxLanes);
  for (int image = 0; image < shape_.images; ++image) {
    for (int row = 0; row < field.rows; row += rows) {
      for (int column = 0; column < field.columns; column += columns) {
        tiles_.push_back({image, row, std::min(field.rows, row + rows), column,
                          std::min(field.columns, column + columns)});
      }
    }
  }
  const std::size_t line =
      odd_pitch(std::size_t{1} * stride * (columns + 2 * reach + 4 * kMaxLanes));
  const std::size_t strip = std::size_t{kMaxLanes} * shape_.extent(rows + 1);
  scratch_floats_ = line * field.entries() * (std::min(rows + reach, field.rows) + 2) +
                    strip * shape_.summands * field.order;
}

void Pooler::pool(const Planes& responses, MatrixField& moments) const {
  const auto kernel = LOWDIM_KERNEL(compute_, pool_tile);
  compute_.for_each(
      static_cast<int>(tiles_.size()), scratch_floats_,
      [&](int tile, float* scratch) { kernel(shape_, tiles_[tile], responses, moments, scratch); });
}

void Pooler::back_propagate(const MatrixField& gradient, Planes& responses) const {
  const auto kernel = LOWDIM_KERNEL(compute_, back_propagate_tile);
  compute_.for_each(static_cast<int>(tiles_.size()), scratch_floats_,
                    [&](int tile, float* scratch) {
                      kernel(shape_, tiles_[tile], gradient, responses, scratch);
                    });
}

}  // namespace lowdim
#endif
