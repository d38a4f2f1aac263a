// The vocabulary of the kernels. Highway includes each kernel file, and with it this one, once for
// each instruction set, in a namespace of its own; hence the guard that toggles.
#if defined(LOWDIM_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_LANES_INL_H
#undef LOWDIM_LANES_INL_H
#else
#define LOWDIM_LANES_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "compute/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vec = hn::Vec<Tag>;
inline constexpr std::ptrdiff_t kLanes = hn::MaxLanes(Tag());
inline constexpr bool kHas32Registers = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64;

HWY_INLINE Vec zero() { return hn::Zero(Tag()); }
HWY_INLINE Vec splat(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Vec load(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Vec value, float* to) { hn::StoreU(value, Tag(), to); }
HWY_INLINE float sum_lanes(Vec value) { return hn::ReduceSum(Tag(), value); }

// For the end of an array that is not padded. Lanes past `count` load as zeros.
HWY_INLINE Vec load_at_most(const float* from, int count) {
  return count >= kLanes ? load(from) : hn::LoadN(Tag(), from, count);
}
HWY_INLINE void store_at_most(Vec value, int count, float* to) {
  if (count >= kLanes) return store(value, to);
  hn::StoreN(value, Tag(), to, count);
}

// Blocks of four floats that lie `pitch` apart.
template <class D = Tag>
HWY_INLINE hn::Vec<D> load_blocks(const float* from, std::ptrdiff_t pitch) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(D(), from);
  } else {
    return hn::Combine(D(), load_blocks<hn::Half<D>>(from + hn::MaxLanes(D()) / 8 * pitch, pitch),
                       load_blocks<hn::Half<D>>(from, pitch));
  }
}

template <class V>
HWY_INLINE void store_blocks(V value, float* to, std::ptrdiff_t pitch) {
  using D = hn::DFromV<V>;
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(value, D(), to);
  } else {
    store_blocks(hn::LowerHalf(hn::Half<D>(), value), to, pitch);
    store_blocks(hn::UpperHalf(hn::Half<D>(), value), to + hn::MaxLanes(D()) / 8 * pitch, pitch);
  }
}

// Transposes each 4 × 4 block. With loads or stores that move whole blocks, that transposes any
// width at two shuffles a vector.
HWY_INLINE void transpose_blocks(Vec (&rows)[4]) {
  const hn::Repartition<std::uint64_t, Tag> pairs;
  const auto a = hn::BitCast(pairs, hn::InterleaveLower(Tag(), rows[0], rows[1]));
  const auto b = hn::BitCast(pairs, hn::InterleaveLower(Tag(), rows[2], rows[3]));
  const auto c = hn::BitCast(pairs, hn::InterleaveUpper(Tag(), rows[0], rows[1]));
  const auto d = hn::BitCast(pairs, hn::InterleaveUpper(Tag(), rows[2], rows[3]));
  rows[0] = hn::BitCast(Tag(), hn::InterleaveLower(pairs, a, b));
  rows[1] = hn::BitCast(Tag(), hn::InterleaveUpper(pairs, a, b));
  rows[2] = hn::BitCast(Tag(), hn::InterleaveLower(pairs, c, d));
  rows[3] = hn::BitCast(Tag(), hn::InterleaveUpper(pairs, c, d));
}

// Of a square of kLanes vectors.
HWY_INLINE void transpose(const float* from, std::ptrdiff_t from_pitch, float* to,
                          std::ptrdiff_t to_pitch) {
  LOWDIM_UNROLLED for (int column = 0; column < kLanes; column += 4) {
    Vec rows[4];
    LOWDIM_UNROLLED for (int i = 0; i < 4; ++i) {
      rows[i] = load_blocks(from + i * from_pitch + column, 4 * from_pitch);
    }
    transpose_blocks(rows);
    LOWDIM_UNROLLED for (int i = 0; i < 4; ++i) store(rows[i], to + (column + i) * to_pitch);
  }
}

// Covers [first, end) with blocks of kSize and one smaller, calling work<size>(start). The size is
// a compile-time constant, so that a block's sums stay in registers.
template <int kSize, class Work>
HWY_INLINE void for_blocks(int first, int end, const Work& work) {
  for (; first + kSize <= end; first += kSize) work.template operator()<kSize>(first);
  if constexpr (kSize > 1) {
    if (first < end) for_blocks<kSize - 1>(first, end, work);
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
