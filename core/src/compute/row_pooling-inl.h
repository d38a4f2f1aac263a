// The window's pass along the rows, and its adjoint.
#if defined(LOWDIM_ROW_POOLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_ROW_POOLING_INL_H
#undef LOWDIM_ROW_POOLING_INL_H
#else
#define LOWDIM_ROW_POOLING_INL_H
#endif

#include <algorithm>
#include <span>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Lanes are consecutive cells. A line is dealt into `stride` phases, after which each tap reads one
// phase at unit stride: cell(c) = Σ_t w(t) · phase[t mod stride](c + t div stride).
//
// Lines come `count` at a time, interleaved: [strip][line][lane], with strips `strip_pitch` apart.
class RowPooling {
 public:
  RowPooling(std::span<const float> taps, int stride, int cells, int count,
             std::ptrdiff_t strip_pitch)
      : taps_(taps.data()),
        window_(static_cast<int>(taps.size())),
        stride_(stride),
        cells_(cells),
        count_(count),
        strip_pitch_(strip_pitch),
        phase_floats_(round_up(cells, kLanes) + round_up(reach(), kLanes)) {}

  // How many earlier cells' windows overlap a cell's.
  int reach() const { return (window_ - 1) / stride_; }
  std::ptrdiff_t strips() const { return phase_floats_ / kLanes * stride_; }

  // Pools the lines into rows of cells. `work` holds kLines phases for each step of the stride.
  void pool(const float* lines, float* rows, std::ptrdiff_t row_pitch, float* work) const {
    const RowPooling self = *this;  // which no store can alias
    for_blocks<kLines>(0, count_, [&]<int kSize>(int first) LOWDIM_LAMBDA {
      self.pool_block<kSize>(lines + first * kLanes, rows + first * row_pitch, row_pitch, work);
    });
  }

  // Twice the adjoint of pool(), from cell `first_cell` of rows that are `width` cells long.
  // `work` holds kLines phases more than that of pool().
  void spread_twice(const float* rows, std::ptrdiff_t row_pitch, int width, int first_cell,
                    float* lines, float* work) const {
    const RowPooling self = *this;
    for_blocks<kLines>(0, count_, [&]<int kSize>(int first) LOWDIM_LAMBDA {
      self.spread_block<kSize>(rows + first * row_pitch, row_pitch, width, first_cell,
                               lines + first * kLanes, work);
    });
  }

 private:
  static constexpr int kLines = 5;

  // The rows of the block after next. Each is in another plane, so the processor foresees none.
  template <int kSize>
  HWY_INLINE void prefetch_next(const float* rows, std::ptrdiff_t row_pitch, int first) const {
    if (count_ <= 2 * kLines) return;
    for (int i = 2 * kLines; i < 2 * kLines + kSize; ++i) {
      for (int cell = first; cell < cells_ + kMaxLanes - 1; cell += kMaxLanes) {
        hwy::Prefetch(rows + i * row_pitch + cell);
      }
    }
  }

  // Work is [phase][line][cell].
  template <int kSize>
  HWY_INLINE void pool_block(const float* lines, float* rows, std::ptrdiff_t row_pitch,
                             float* work) const {
    prefetch_next<kSize>(rows, row_pitch, 0);
    for (int cell = 0; cell < cells_ + reach(); cell += kLanes) {
      deal<kSize>(lines + cell / kLanes * stride_ * strip_pitch_, work + cell, phase_floats_);
    }
    for (int cell = 0; cell < cells_; cell += kLanes) {
      Vec sums[kSize];
      LOWDIM_UNROLLED for (Vec& sum : sums) sum = zero();
      for (int phase = 0; phase < stride_; ++phase) {
        add_taps(phase, work + phase * kSize * phase_floats_ + cell, 1, sums);
      }
      LOWDIM_UNROLLED for (int i = 0; i < kSize; ++i) {
        if (cell + kLanes <= cells_) {
          store(sums[i], rows + i * row_pitch + cell);
        } else {
          hn::StoreN(sums[i], Tag(), rows + i * row_pitch + cell, cells_ - cell);
        }
      }
    }
  }

  template <int kSize>
  HWY_INLINE void spread_block(const float* rows, std::ptrdiff_t row_pitch, int width,
                               int first_cell, float* lines, float* work) const {
    float* phases = work + kSize * phase_floats_;
    const int halo = round_up(reach(), kLanes);
    prefetch_next<kSize>(rows + first_cell, row_pitch, -reach());
    for (int i = 0; i < kSize; ++i) {
      copy_doubled(rows + i * row_pitch, width, first_cell - halo, work + i * phase_floats_);
    }
    for (int cell = 0; cell < cells_; cell += kLanes, lines += stride_ * strip_pitch_) {
      for (int phase = 0; phase < stride_; ++phase) {
        Vec sums[kSize];
        LOWDIM_UNROLLED for (Vec& sum : sums) sum = zero();
        add_taps(phase, work + halo + cell, -1, sums);
        LOWDIM_UNROLLED for (int i = 0; i < kSize; ++i) {
          store(sums[i], phases + (phase * kSize + i) * kLanes);
        }
      }
      interleave<kSize>(phases, lines);
    }
  }

  template <std::size_t kSize>
  HWY_INLINE void add_taps(int phase, const float* from, int direction, Vec (&sums)[kSize]) const {
    for (std::ptrdiff_t t = phase; t < window_; t += stride_, from += direction) {
      const Vec weight = splat(taps_[t]);
      LOWDIM_UNROLLED for (std::size_t i = 0; i < kSize; ++i) {
        sums[i] = hn::MulAdd(weight, load(from + i * phase_floats_), sums[i]);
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

  HWY_INLINE std::ptrdiff_t place(std::size_t column) const {
    return static_cast<std::ptrdiff_t>(column / kLanes * strip_pitch_ + column % kLanes);
  }

  // One vector of cells. Samples past the last window may be anything: they reach no stored cell.
  template <int kSize>
  HWY_INLINE void deal(const float* lines, float* phases, std::ptrdiff_t pitch) const {
    if (stride_ % 4 == 0) {
      for (int phase = 0; phase < stride_; phase += 4, phases += 4 * kSize * pitch) {
        LOWDIM_UNROLLED for (int i = 0; i < kSize; ++i) {
          Vec rows[4];
          LOWDIM_UNROLLED for (int k = 0; k < 4; ++k) {
            rows[k] =
                load_blocks(lines + place(k * stride_ + phase) + i * kLanes, place(4 * stride_));
          }
          transpose_blocks(rows);
          LOWDIM_UNROLLED for (int k = 0; k < 4; ++k)
              store(rows[k], phases + (k * kSize + i) * pitch);
        }
      }
      return;
    }
    for (int i = 0; i < kSize; ++i, lines += kLanes, phases += pitch) {
      if (stride_ == 1) {
        store(load(lines), phases);
      } else if (stride_ == 2) {
        store(hn::ConcatEven(Tag(), load(lines + strip_pitch_), load(lines)), phases);
        store(hn::ConcatOdd(Tag(), load(lines + strip_pitch_), load(lines)),
              phases + kSize * pitch);
      } else {
        for (int phase = 0; phase < stride_; ++phase) {
          for (int cell = 0; cell < kLanes; ++cell) {
            phases[phase * kSize * pitch + cell] = lines[place(cell * stride_ + phase)];
          }
        }
      }
    }
  }

  // The inverse of deal(), at a pitch of one vector.
  template <int kSize>
  HWY_INLINE void interleave(const float* phases, float* lines) const {
    if (stride_ % 4 == 0) {
      for (int phase = 0; phase < stride_; phase += 4, phases += 4 * kSize * kLanes) {
        LOWDIM_UNROLLED for (int i = 0; i < kSize; ++i) {
          Vec rows[4];
          LOWDIM_UNROLLED for (int k = 0; k < 4; ++k) rows[k] =
              load(phases + (k * kSize + i) * kLanes);
          transpose_blocks(rows);
          LOWDIM_UNROLLED for (int k = 0; k < 4; ++k) {
            store_blocks(rows[k], lines + place(k * stride_ + phase) + i * kLanes,
                         place(4 * stride_));
          }
        }
      }
      return;
    }
    for (int i = 0; i < kSize; ++i, lines += kLanes, phases += kLanes) {
      if (stride_ == 1) {
        store(load(phases), lines);
      } else if (stride_ == 2) {
        const Vec even = load(phases);
        const Vec odd = load(phases + kSize * kLanes);
        store(hn::InterleaveWholeLower(Tag(), even, odd), lines);
        store(hn::InterleaveWholeUpper(Tag(), even, odd), lines + strip_pitch_);
      } else {
        for (int phase = 0; phase < stride_; ++phase) {
          for (int cell = 0; cell < kLanes; ++cell) {
            lines[place(cell * stride_ + phase)] = phases[phase * kSize * kLanes + cell];
          }
        }
      }
    }
  }

  const float* taps_;
  int window_;
  int stride_;
  int cells_;
  int count_;
  std::ptrdiff_t strip_pitch_;
  std::ptrdiff_t phase_floats_;
};

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
