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

#include "lowdim/compute/dispatch.h"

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

// For a vector that is used several times. GCC would load it again for each use, at twice the cost
// when it straddles cache lines.
HWY_INLINE Vec load_once(const float* from) {
  Vec value = load(from);
#if HWY_ARCH_X86 && HWY_COMPILER_GCC_ACTUAL
  __asm__("" : "+v"(value.raw));
#endif
  return value;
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
