#include "compute/direct_correlation.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/direct_correlation.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Of the outputs that are summed in registers.
inline constexpr int kBlockRows = HWY_ARCH_WASM ? 4 : 8;

// Lays a strip beside the next, so that a load can take any shift. Outside the plane are zeros.
void join_strips(const Planes& planes, int plane, int strip, int first_row, int rows, float* to) {
  for (int half = 0; half < 2; ++half) {
    const bool there = strip + half >= 0 && strip + half < planes.strips();
    const float* from = there ? planes.strip(plane, strip + half) : nullptr;
    const int end_row = there ? planes.rows() : 0;
    for (int row = first_row; row < first_row + rows; ++row) {
      store(row >= 0 && row < end_row ? load(from + row * kLanes) : zero(),
            to + (2 * (row - first_row) + half) * kLanes);
    }
  }
}

// out(r, c) = Σ_plane Σ_a,b taps_plane[step · (a·K + b)] · joined_plane(r + a, c + b)
struct DirectSum {
  const float* joined;
  std::ptrdiff_t plane_pitch;
  int planes;
  const float* taps;
  std::ptrdiff_t step;
};

template <int kSize>
HWY_NOINLINE void store_sums(const DirectSum sum, int rows, float* out) {
  for (int first = 0; first < rows; first += kBlockRows) {
    Vec block[kBlockRows];
    LOWDIM_UNROLLED for (Vec& total : block) total = zero();
    for (int plane = 0; plane < sum.planes; ++plane) {
      const float* corner = sum.joined + plane * sum.plane_pitch + kLanes * 2 * first;
      const float* taps = sum.taps + std::ptrdiff_t{plane} * kSize * kSize;
      for (int b = 0; b < kSize; ++b) {
        Vec column[kSize];
        LOWDIM_UNROLLED for (int a = 0; a < kSize; ++a) {
          column[a] = splat(taps[sum.step * (a * kSize + b)]);
        }
        LOWDIM_UNROLLED for (int row = 0; row < kBlockRows + kSize - 1; ++row) {
          const Vec samples = load(corner + kLanes * 2 * row + b);
          LOWDIM_UNROLLED for (int a = 0; a < kSize; ++a) {
            if (row < a || row - a >= kBlockRows) continue;
            block[row - a] = hn::MulAdd(column[a], samples, block[row - a]);
          }
        }
      }
    }
    LOWDIM_UNROLLED for (int row = 0; row < kBlockRows; ++row) {
      if (first + row < rows) store(block[row], out + (first + row) * kLanes);
    }
  }
}

constexpr decltype(&store_sums<1>) kStoreSums[kLargestDirectKernel] = {
    store_sums<1>, store_sums<2>, store_sums<3>, store_sums<4>, store_sums<5>};

int joined_rows(const Tiling::Shape& shape, int rows) {
  return round_up(rows, kBlockRows) + shape.kernel - 1;
}

void correlate_piece(const Tiling::Shape& shape, const float* taps, const Planes& input,
                     Planes& output, const Tiling::Piece& piece, float* scratch) {
  const std::ptrdiff_t area = shape.kernel * shape.kernel;
  for (int strip = piece.first_strip; strip < piece.first_strip + piece.strips; ++strip) {
    join_strips(input, piece.plane, strip, piece.first_row, joined_rows(shape, piece.rows),
                scratch);
    for (int k = 0; k < shape.kernels; ++k) {
      kStoreSums[shape.kernel - 1](
          {scratch, 0, 1, taps + k * area, 1}, piece.rows,
          output.strip(piece.plane * shape.kernels + k, strip, piece.first_row));
    }
  }
}

void convolve_piece(const Tiling::Shape& shape, const float* taps, const Planes& weights,
                    Planes& gradient, const Tiling::Piece& piece, float* scratch) {
  const int reach = shape.kernel - 1;
  const int rows = joined_rows(shape, piece.rows);
  const std::ptrdiff_t pitch = kLanes * 2 * rows;
  const DirectSum sum{scratch + kLanes - reach, pitch, shape.kernels,
                      taps + shape.kernel * shape.kernel - 1, -1};
  for (int strip = piece.first_strip; strip < piece.first_strip + piece.strips; ++strip) {
    for (int k = 0; k < shape.kernels; ++k) {
      join_strips(weights, piece.plane * shape.kernels + k, strip - 1, piece.first_row - reach,
                  rows, scratch + k * pitch);
    }
    kStoreSums[reach](sum, piece.rows, gradient.strip(piece.plane, strip, piece.first_row));
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

constexpr int kPieceRows = 40;
constexpr int kPieceColumns = 64;

// Calls work(piece, scratch) on pieces that cover a plane of this size for each input.
template <class Work>
void for_each_piece(Compute& compute, const Tiling::Shape& shape, const Planes& like,
                    const Work& work) {
  const int down = ceil_div(like.rows(), kPieceRows);
  const int rows = round_up(ceil_div(like.rows(), down), 8);
  const int strips = kPieceColumns / compute.lanes();
  const std::size_t scratch_floats =
      std::size_t{2} * kMaxLanes * (kPieceRows + shape.kernel) * shape.kernels;
  const int tasks_across = down * shape.inputs;
  compute.for_each(
      ceil_div(like.strips(), strips) * tasks_across, scratch_floats,
      [&](int task, float* scratch) {
        const int first_row = task % down * rows;
        const int first_strip = task / tasks_across * strips;
        work({task % tasks_across / down, first_row, std::min(rows, like.rows() - first_row),
              first_strip, std::min(strips, like.strips() - first_strip)},
             scratch);
      });
}

}  // namespace

void correlate_directly(Compute& compute, const Tiling::Shape& shape, std::span<const float> taps,
                        const Planes& input, Planes& output) {
  const auto kernel = LOWDIM_KERNEL(compute, correlate_piece);
  for_each_piece(compute, shape, output, [&](const Tiling::Piece& piece, float* scratch) {
    kernel(shape, taps.data(), input, output, piece, scratch);
  });
}

void convolve_directly(Compute& compute, const Tiling::Shape& shape, std::span<const float> taps,
                       const Planes& weights, Planes& gradient) {
  const auto kernel = LOWDIM_KERNEL(compute, convolve_piece);
  for_each_piece(compute, shape, gradient, [&](const Tiling::Piece& piece, float* scratch) {
    kernel(shape, taps.data(), weights, gradient, piece, scratch);
  });
}

}  // namespace lowdim
#endif
