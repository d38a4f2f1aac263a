#include "compute/whole_pooler.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/whole_pooler.cpp"
#include <hwy/foreach_target.h>

#include "compute/small_matrices-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Adds Σ y_i y_j over some rows of a strip to the upper triangle of `sums`, block by block.
void add_products(Planes& responses, int strip, int first_row, int end_row, float* sums, int side) {
  constexpr int kBlock = kHas32Registers ? 5 : 3;
  const int order = responses.count();
  const std::ptrdiff_t floats = (end_row - first_row) * kLanes;
  const auto column = [&](int plane) {
    return responses.strip(std::min(plane, order - 1), strip, first_row);
  };
  if (const int filled = responses.columns() - strip * kLanes; filled < kLanes) {
    for (int plane = 0; plane < order; ++plane) {
      for (float* at = column(plane); at < column(plane) + floats; at += kLanes) {
        store(hn::IfThenElseZero(hn::FirstN(Tag(), filled), load(at)), at);
      }
    }
  }
  for (int top = 0; top < order; top += kBlock) {
    for (int left = top; left < order; left += kBlock) {
      const float* down[kBlock];
      const float* across[kBlock];
      Vec block[kBlock][kBlock];
      LOWDIM_UNROLLED for (int i = 0; i < kBlock; ++i) {
        down[i] = column(top + i);
        across[i] = column(left + i);
        LOWDIM_UNROLLED for (Vec& sum : block[i]) sum = zero();
      }
      for (std::ptrdiff_t at = 0; at < floats; at += kLanes) {
        Vec others[kBlock];
        LOWDIM_UNROLLED for (int j = 0; j < kBlock; ++j) others[j] = load(across[j] + at);
        LOWDIM_UNROLLED for (int i = 0; i < kBlock; ++i) {
          const Vec own = load(down[i] + at);
          LOWDIM_UNROLLED for (int j = 0; j < kBlock; ++j) {
            block[i][j] = hn::MulAdd(own, others[j], block[i][j]);
          }
        }
      }
      LOWDIM_UNROLLED for (int i = 0; i < kBlock; ++i) {
        LOWDIM_UNROLLED for (int j = 0; j < kBlock; ++j) {
          sums[(top + i) * side + left + j] += sum_lanes(block[i][j]);
        }
      }
    }
  }
}

// y ← gain · M y, on some rows of a strip. `scratch` holds two panels.
void mix_responses(const SymmetricMatrix& mixing, float gain, Planes& responses, int strip,
                   int first_row, int end_row, float* scratch) {
  constexpr int kPanelRows = HWY_ARCH_WASM ? 8 : kHas32Registers ? 4 : 6;
  const int order = responses.count();
  for (int row = first_row; row < end_row; row += kPanelRows) {
    const int floats = std::min(kPanelRows, end_row - row) * kLanes;
    const Matrix before{scratch, order, floats};
    const Matrix after{before.row(order), round_up(order, 4), floats};
    for (int i = 0; i < order; ++i) {
      const float* from = responses.strip(i, strip, row);
      for (int at = 0; at < floats; at += kLanes) {
        hwy::Prefetch(from + floats + at);
        store(splat(gain) * load(from + at), before.row(i) + at);
      }
    }
    multiply({const_cast<float*>(mixing.row(0)), order, mixing.side()}, before, after);
    for (int i = 0; i < order; ++i) {
      float* to = responses.strip(i, strip, row);
      for (int at = 0; at < floats; at += kLanes) store(load(after.row(i) + at), to + at);
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

// Of a strip. Those of two hundred responses stay in the cache.
constexpr int kRowsInPiece = 64;

// Each keeps sums of its own, so that their order does not depend on the threads.
constexpr int kMostTasks = 8;

int count_pieces(const Planes& planes) {
  return planes.strips() * ceil_div(planes.rows(), kRowsInPiece);
}

int count_tasks(const Planes& planes) { return std::min(count_pieces(planes), kMostTasks); }

// Calls work(strip, first_row, end_row) on each of a task's pieces.
template <class Work>
void for_pieces_of(int task, const Planes& planes, const Work& work) {
  const int down = ceil_div(planes.rows(), kRowsInPiece);
  const int rows = ceil_div(planes.rows(), down);
  const auto first_piece = [&](std::int64_t of) {
    return static_cast<int>(of * count_pieces(planes) / count_tasks(planes));
  };
  for (int piece = first_piece(task); piece < first_piece(task + 1); ++piece) {
    const int first_row = piece % down * rows;
    work(piece / down, first_row, std::min(planes.rows(), first_row + rows));
  }
}

float share_of_pixel(const Planes& planes) {
  return static_cast<float>(1.0 / planes.rows() / planes.columns());
}

}  // namespace

void WholePooler::pool(Planes& responses, SymmetricMatrix& moments) {
  const auto kernel = LOWDIM_KERNEL(compute_, add_products);
  const int order = responses.count();
  const int side = order + 4;  // the last block may run over
  const int tasks = count_tasks(responses);
  const std::size_t area = std::size_t{1} * side * side;
  partial_sums_.resize(tasks * area);
  compute_.for_each(tasks, 0, [&](int task, float* /*scratch*/) {
    float* sums = &partial_sums_[task * area];
    std::fill_n(sums, area, 0.0F);
    for_pieces_of(task, responses, [&](int strip, int first_row, int end_row) {
      kernel(responses, strip, first_row, end_row, sums, side);
    });
  });
  const float share = share_of_pixel(responses);
  for (int i = 0; i < order; ++i) {
    float* sums = &partial_sums_[std::size_t{1} * i * side];
    for (int task = 1; task < tasks; ++task) {
      std::transform(sums + i, sums + order, sums + task * area + i, sums + i, std::plus());
    }
    for (int j = i; j < order; ++j) moments.row(i)[j] = moments.row(j)[i] = share * sums[j];
  }
}

void WholePooler::back_propagate(const SymmetricMatrix& gradient, Planes& responses) const {
  const auto kernel = LOWDIM_KERNEL(compute_, mix_responses);
  const float gain = 2 * share_of_pixel(responses);
  const std::size_t panel = std::size_t{4} * kMaxLanes * gradient.side();
  // Nothing is summed across pieces here, so they are as small as a panel allows.
  constexpr int kRows = 24;
  const int down = ceil_div(responses.rows(), kRows);
  compute_.for_each(responses.strips() * down, 2 * panel, [&](int task, float* scratch) {
    const int first_row = task % down * kRows;
    kernel(gradient, gain, responses, task / down, first_row,
           std::min(responses.rows(), first_row + kRows), scratch);
  });
}

}  // namespace lowdim
#endif
