#include "compute/pooler.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/pooler.cpp"
#include <hwy/foreach_target.h>

#include "compute/column_pooling-inl.h"
#include "compute/row_pooling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Between its two passes, the window leaves a tile as [strip][cell row][entry][lane].
std::ptrdiff_t lines_pitch(const Pooler::Shape& shape, int cell_rows) {
  return static_cast<std::ptrdiff_t>(
      odd_pitch(std::size_t{kLanes} * shape.field.entries() * cell_rows));
}

StripRows strip_rows(const Pooler::Shape& shape, const Pooler::Tile& tile, const Planes& responses,
                     int strip) {
  const int index = static_cast<int>(tile.first_column * shape.stride / kLanes) + strip;
  const int first_row = tile.first_row * shape.stride;
  const int plane = tile.image * shape.components * shape.field.order;
  return {.first = first_row,
          .end = tile.end_row * shape.stride,
          .responses = const_cast<float*>(responses.strip(plane, index, first_row)),
          .plane_pitch = responses.plane_pitch(),
          .strip_pitch =
              index + 1 < responses.strips() ? responses.plane_pitch() * responses.count() : 0,
          .lines = nullptr,
          .first_cell_row = tile.first_row};
}

void pool_tile(const Pooler::Shape& shape, const Pooler::Tile& tile, const Planes& responses,
               MatrixField& moments, float* scratch) {
  const MatrixField::Shape& field = shape.field;
  const int cells = tile.end_column - tile.first_column;
  const std::ptrdiff_t pitch = lines_pitch(shape, tile.end_row - tile.first_row);
  for (int strip = 0; strip * kLanes < shape.extent(cells); ++strip) {
    StripRows rows = strip_rows(shape, tile, responses, strip);
    rows.lines = scratch + strip * pitch;
    for_matrix_blocks(field, [&](auto block) LOWDIM_LAMBDA { pool_down(shape, block, rows); });
  }
  const RowPooling across(shape.taps, shape.stride, cells, field.entries(), pitch);
  for (int row = tile.first_row; row < tile.end_row; ++row) {
    across.pool(
        scratch + (row - tile.first_row) * field.entries() * kLanes,
        moments.plane(0) + (tile.image * field.rows + row) * field.columns + tile.first_column,
        moments.pitch(), scratch + across.strips() * pitch);
  }
}

// Moves sums of [row][response][lane] into the strip, and leaves zeros for the next.
void move_sums(float* sums, int responses, const StripRows rows) {
  for (int row = 0; row < rows.end - rows.first; ++row) {
    for (int response = 0; response < responses; ++response, sums += kLanes) {
      store(load(sums), rows.responses + response * rows.plane_pitch + row * kLanes);
      store(zero(), sums);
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
  const int first_cell_row = std::max(0, tile.first_row - (shape.window() - 1) / stride);
  const std::ptrdiff_t pitch = lines_pitch(shape, tile.end_row - first_cell_row);
  const RowPooling across(shape.taps, stride, ceil_div(round_up(columns, kLanes), stride),
                          field.entries(), pitch);
  float* work = scratch + across.strips() * pitch;
  for (int row = first_cell_row; row < tile.end_row; ++row) {
    across.spread_twice(gradient.plane(0) + (tile.image * field.rows + row) * field.columns,
                        gradient.pitch(), field.columns, tile.first_column,
                        scratch + (row - first_cell_row) * field.entries() * kLanes, work);
  }

  const bool in_place = field.diagonal || field.order <= kBlockSide;
  const int planes = shape.components * field.order;
  if (!in_place) std::fill_n(work, (end_row - tile.first_row * stride) * planes * kLanes, 0.0F);
  for (int strip = 0; strip * kLanes < columns; ++strip) {
    StripRows rows = strip_rows(shape, tile, responses, strip);
    rows.end = end_row;
    rows.lines = scratch + strip * pitch;
    rows.first_cell_row = first_cell_row;
    for_matrix_blocks(field,
                      [&](auto block) LOWDIM_LAMBDA { spread_down(shape, block, rows, work); });
    if (!in_place) move_sums(work, planes, rows);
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
  const int fitting = 4096 / (field.entries() * stride);
  // A tile one vector wide does the work of two along its rows, which costs more than the cache
  // saves.
  const int most_columns = std::max({2 * reach, fitting, std::min(3 * fitting, 2 * kMaxLanes)});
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
  const std::size_t line = std::size_t{1} * stride * (columns + 2 * reach + 4 * kMaxLanes);
  const std::size_t lines = std::size_t{1} * field.entries() * std::min(rows + reach, field.rows);
  const std::size_t strip = std::size_t{kMaxLanes} * shape_.extent(rows + 1);
  constexpr int kSpareLines = 20;  // odd pitches, and RowPooling's work
  scratch_floats_ = line * (lines + kSpareLines) + strip * shape_.components * field.order;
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
