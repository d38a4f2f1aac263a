// The window's pass along the rows, and its adjoint.
#if defined(LOWDIM_ROW_POOLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_ROW_POOLING_INL_H
#undef LOWDIM_ROW_POOLING_INL_H
#else
#define LOWDIM_ROW_POOLING_INL_H
#endif

#include <algorithm>
#include <span>

#include "lowdim/compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Lanes are consecutive cells. A line is dealt into `stride` phases, after which each tap reads one
// phase at unit stride: cell(c) = Σ_t w(t) · phase[t mod stride](c + t div stride).
class RowPooling {
 public:
  RowPooling(std::span<const float> taps, int stride, int cells)
      : taps_(taps.data()),
        window_(static_cast<int>(taps.size())),
        stride_(stride),
        cells_(cells),
        vectors_(ceil_div(cells, kLanes)),
        phase_floats_(vectors_ * kLanes + round_up(reach(), kLanes)) {}

  // How many earlier cells' windows overlap a cell's.
  int reach() const { return (window_ - 1) / stride_; }
  int line_floats() const { return static_cast<int>(phase_floats_ * stride_); }

  // Pools `count` lines into rows of cells. `work` holds as many lines.
  void pool(const float* lines, std::ptrdiff_t line_pitch, int count, float* cells,
            std::ptrdiff_t cell_pitch, float* work) const {
    for (int line = 0; line < count; ++line) {
      deal(lines + line * line_pitch, work + line * line_pitch);
    }
    for_blocks<5>(0, count, [&]<int kLines>(int first) LOWDIM_LAMBDA {
      for (int cell = 0; cell < cells_; cell += kLanes) {
        Vec sums[kLines];
        LOWDIM_UNROLLED for (Vec& sum : sums) sum = zero();
        for (int phase = 0; phase < stride_; ++phase) {
          const float* from = work + first * line_pitch + phase * phase_floats_ + cell;
          add_taps(phase, from, 1, line_pitch, sums);
        }
        LOWDIM_UNROLLED for (int i = 0; i < kLines; ++i) {
          float* to = cells + (first + i) * cell_pitch + cell;
          if (cell + kLanes <= cells_) {
            store(sums[i], to);
          } else {
            hn::StoreN(sums[i], Tag(), to, cells_ - cell);
          }
        }
      }
    });
  }

  // Twice the adjoint of pool(), from cell `first_cell` of rows that are `width` cells long.
  // `work` holds twice as many lines.
  void spread_twice(const float* rows, std::ptrdiff_t row_pitch, int width, int first_cell,
                    int count, float* lines, std::ptrdiff_t line_pitch, float* work) const {
    float* padded = work + count * line_pitch;
    const int halo = round_up(reach(), kLanes);
    for (int line = 0; line < count; ++line) {
      copy_doubled(rows + line * row_pitch, width, first_cell - halo, padded + line * line_pitch);
    }
    for_blocks<5>(0, count, [&]<int kLines>(int first) LOWDIM_LAMBDA {
      for (int cell = 0; cell < cells_; cell += kLanes) {
        for (int phase = 0; phase < stride_; ++phase) {
          Vec sums[kLines];
          LOWDIM_UNROLLED for (Vec& sum : sums) sum = zero();
          add_taps(phase, padded + first * line_pitch + halo + cell, -1, line_pitch, sums);
          LOWDIM_UNROLLED for (int i = 0; i < kLines; ++i) {
            store(sums[i], work + (first + i) * line_pitch + phase * phase_floats_ + cell);
          }
        }
      }
    });
    for (int line = 0; line < count; ++line) {
      interleave(work + line * line_pitch, lines + line * line_pitch);
    }
  }

 private:
  template <std::size_t kLines>
  HWY_INLINE void add_taps(int phase, const float* from, int direction, std::ptrdiff_t line_pitch,
                           Vec (&sums)[kLines]) const {
    for (int t = phase; t < window_; t += stride_, from += direction) {
      const Vec weight = splat(taps_[t]);
      LOWDIM_UNROLLED for (std::size_t i = 0; i < kLines; ++i) {
        sums[i] = hn::MulAdd(weight, load(from + i * line_pitch), sums[i]);
      }
    }
  }

  // `first` is a multiple of the lanes, and may lie outside the row.
  HWY_INLINE void copy_doubled(const float* row, int width, std::ptrdiff_t first, float* to) const {
    for (std::ptrdiff_t at = first; at < first + phase_floats_; at += kLanes, to += kLanes) {
      Vec value = zero();
      if (at >= 0 && at + kLanes <= width) {
        value = load(row + at);
      } else if (at >= 0 && at < width) {
        value = hn::LoadN(Tag(), row + at, width - at);
      }
      store(value + value, to);
    }
  }

  // Samples past the last window may be anything: they reach no cell that is stored.
  HWY_INLINE void deal(const float* line, float* phases) const {
    const std::ptrdiff_t pitch = phase_floats_;
    if (stride_ != 2 && stride_ != 4) {
      for (int phase = 0; phase < stride_; ++phase) {
        for (int cell = 0; cell < cells_ + reach(); ++cell) {
          phases[phase * pitch + cell] = line[cell * stride_ + phase];
        }
      }
      return;
    }
    const auto split = [&](Vec low, Vec high, float* even, float* odd) LOWDIM_LAMBDA {
      store(hn::ConcatEven(Tag(), high, low), even);
      store(hn::ConcatOdd(Tag(), high, low), odd);
    };
    for (float* to = phases; to < phases + pitch; to += kLanes, line += stride_ * kLanes) {
      const Vec a = load(line);
      const Vec b = load(line + kLanes);
      if (stride_ == 2) {
        split(a, b, to, to + pitch);
      } else {
        const Vec c = load(line + 2 * kLanes);
        const Vec d = load(line + 3 * kLanes);
        split(hn::ConcatEven(Tag(), b, a), hn::ConcatEven(Tag(), d, c), to, to + 2 * pitch);
        split(hn::ConcatOdd(Tag(), b, a), hn::ConcatOdd(Tag(), d, c), to + pitch, to + 3 * pitch);
      }
    }
  }

  HWY_INLINE void interleave(const float* phases, float* line) const {
    const std::ptrdiff_t pitch = phase_floats_;
    if (stride_ != 2 && stride_ != 4) {
      for (int phase = 0; phase < stride_; ++phase) {
        for (int cell = 0; cell < cells_; ++cell) {
          line[cell * stride_ + phase] = phases[phase * pitch + cell];
        }
      }
      return;
    }
    for (int vector = 0; vector < vectors_; ++vector, phases += kLanes, line += stride_ * kLanes) {
      if (stride_ == 2) {
        hn::StoreInterleaved2(load(phases), load(phases + pitch), Tag(), line);
      } else {
        hn::StoreInterleaved4(load(phases), load(phases + pitch), load(phases + 2 * pitch),
                              load(phases + 3 * pitch), Tag(), line);
      }
    }
  }

  const float* taps_;
  int window_;
  int stride_;
  int cells_;
  int vectors_;
  std::ptrdiff_t phase_floats_;
};

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
