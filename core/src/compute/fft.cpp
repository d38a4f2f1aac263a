// KissFFT with a vector for its scalar: each lane holds a transform of its own.
#include "compute/fft.h"

#include <cmath>
#include <numbers>

// What KissFFT includes, here so that it stays outside our namespace.
// NOLINTBEGIN(modernize-deprecated-headers)
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
// NOLINTEND(modernize-deprecated-headers)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/fft.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

// Its functions have C linkage, so each copy needs its own names.
// NOLINTBEGIN(readability-identifier-naming)
#define LOWDIM_KISS_NAME(name) HWY_CONCAT(HWY_CONCAT(lowdim_, HWY_NAMESPACE), name)
#define kiss_fft LOWDIM_KISS_NAME(_fft)
#define kiss_fft_alloc LOWDIM_KISS_NAME(_fft_alloc)
#define kiss_fft_stride LOWDIM_KISS_NAME(_fft_stride)
#define kiss_fft_cleanup LOWDIM_KISS_NAME(_fft_cleanup)
#define kiss_fft_next_fast_size LOWDIM_KISS_NAME(_fft_next_fast_size)
#define kiss_fft_scalar KissScalar
// NOLINTEND(readability-identifier-naming)
#undef KISS_FFT_H
#undef _kiss_fft_guts_h

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

struct KissScalar {
  Vec lanes;

  KissScalar() = default;
  HWY_INLINE KissScalar(Vec value) : lanes(value) {}
  HWY_INLINE explicit KissScalar(double value) : lanes(splat(static_cast<float>(value))) {}
  HWY_INLINE KissScalar operator-() const { return hn::Neg(lanes); }
  HWY_INLINE KissScalar operator+(KissScalar other) const { return lanes + other.lanes; }
  HWY_INLINE KissScalar operator-(KissScalar other) const { return lanes - other.lanes; }
  HWY_INLINE KissScalar operator*(KissScalar other) const { return lanes * other.lanes; }
  HWY_INLINE void operator+=(KissScalar other) { lanes += other.lanes; }
  HWY_INLINE void operator-=(KissScalar other) { lanes -= other.lanes; }
  HWY_INLINE void operator*=(KissScalar other) { lanes *= other.lanes; }
};

#include <kiss_fft.c>  // NOLINT(bugprone-suspicious-include)

Floats plan_transform(int size) {
  std::size_t bytes = 0;
  kiss_fft_alloc(size, 0, nullptr, &bytes);
  Floats plan(ceil_div(bytes, sizeof(float)));
  kiss_fft_alloc(size, 0, plan.data(), &bytes);
  return plan;
}

int next_fast_size(int size) { return kiss_fft_next_fast_size(size); }

kiss_fft_state* state_of(const float* plan) {
  return reinterpret_cast<kiss_fft_state*>(const_cast<float*>(plan));
}

HWY_INLINE void read_sample(const Fft::Input& input, std::ptrdiff_t t, kiss_fft_cpx& sample) {
  sample.r = load(input.real + t * input.pitch);
  sample.i = load(input.imaginary + t * input.pitch);
}

// One stage of KissFFT's kf_work(): transforms of `span` samples are joined, `radix` at a time.
HWY_INLINE void join(kiss_fft_cpx* block, int radix, int span, int size, kiss_fft_state* state) {
  const int stride = size / (radix * span);
  if (radix == 2) kf_bfly2(block, stride, state, span);
  if (radix == 3) kf_bfly3(block, stride, state, span);
  if (radix == 4) kf_bfly4(block, stride, state, span);
  if (radix == 5) kf_bfly5(block, stride, state, span);
}

// kf_work() for any size, reading our strided input.
void transform_part(kiss_fft_state* state, const int* factors, const Fft::Input& input, int first,
                    kiss_fft_cpx* output) {
  const int radix = factors[0];
  const int span = factors[1];
  for (int part = 0; part < radix; ++part) {
    const int t = first + part * (state->nfft / (radix * span));
    if (span == 1) {
      read_sample(input, t, output[part]);
    } else {
      transform_part(state, factors + 2, input, t, output + part * span);
    }
  }
  join(output, radix, span, state->nfft, state);
}

void transform_any(const float* plan, const Fft::Input& input, float* output) {
  transform_part(state_of(plan), state_of(plan)->factors, input, 0,
                 reinterpret_cast<kiss_fft_cpx*>(output));
}

// A plan whose twiddle factors the compiler can see, so that it drops the products with 0 and 1.
template <int kSize>
struct ConstantPlan {
  kiss_fft_state state;
  kiss_fft_cpx more_twiddles[kSize];

  HWY_INLINE ConstantPlan() {
    state.inverse = 0;
    kiss_fft_cpx* twiddles = state.twiddles;
    LOWDIM_UNROLLED for (int k = 0; k < kSize; ++k) {
      const double phase = -2 * std::numbers::pi * k / kSize;
      const auto exact = [](double value) { return std::abs(value) < 1e-9 ? 0 : value; };
      twiddles[k].r = KissScalar(exact(std::cos(phase)));
      twiddles[k].i = KissScalar(exact(std::sin(phase)));
    }
  }
};

// The same stages for kInner · kOuter · 16 samples. Knowing their spans halves the time: the first
// two stay in registers, and the last two store each sample only once.
template <int kInner, int kOuter>
HWY_FLATTEN void transform_fixed(const float* plan, const Fft::Input& from, float* to) {
  constexpr int kLeaf = kInner * kOuter;
  constexpr int kSize = 16 * kLeaf;
  const Fft::Input input = from;
  auto* const output = reinterpret_cast<kiss_fft_cpx*>(to);
  HWY_UNROLL(1) for (int first = 0; first < 16; ++first) {
    for (const float* run : input.upcoming) {
      if (!run) continue;
      LOWDIM_UNROLLED for (int at = 0; at < kLeaf * kLanes; at += kMaxLanes) {
        hwy::Prefetch(run + first * kLeaf * kLanes + at);
      }
    }
    ConstantPlan<kLeaf> constants;
    kiss_fft_cpx leaf[kLeaf];
    LOWDIM_UNROLLED for (int part = 0; part < kOuter; ++part) {
      LOWDIM_UNROLLED for (int i = 0; i < kInner; ++i) {
        read_sample(input, first + 16 * (part + kOuter * i), leaf[part * kInner + i]);
      }
      join(leaf + part * kInner, kInner, 1, kLeaf, &constants.state);
    }
    join(leaf, kOuter, kInner, kLeaf, &constants.state);
    kiss_fft_cpx* place = output + (first % 4 * 4 + first / 4) * kLeaf;
    LOWDIM_UNROLLED for (int k = 0; k < kLeaf; ++k) {
      place[k].r = leaf[k].r.lanes;
      place[k].i = leaf[k].i.lanes;
    }
  }
  HWY_UNROLL(1) for (int first = 0; first < kSize; first += 4 * kLeaf) {
    join(output + first, 4, kLeaf, kSize, state_of(plan));
  }
  join(output, 4, 4 * kLeaf, kSize, state_of(plan));
}

Fft::Transform choose_transform(int size) {
  constexpr Fft::Transform kFixed[] = {
      transform_fixed<2, 1>, transform_fixed<3, 1>, transform_fixed<4, 1>, transform_fixed<5, 1>,
      transform_fixed<3, 2>, transform_fixed<4, 2>, transform_fixed<3, 3>, transform_fixed<5, 2>,
      transform_fixed<4, 3>, transform_fixed<4, 4>};
  static_assert(std::size(kFixed) == std::size(Fft::kFastestSizes));
  for (std::size_t i = 0; i < std::size(kFixed); ++i) {
    if (size == Fft::kFastestSizes[i]) return kFixed[i];
  }
  return transform_any;
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {

Fft::Fft(const Compute& compute, int size)
    : size_(size),
      plan_(LOWDIM_KERNEL(compute, plan_transform)(size)),
      transform_(LOWDIM_KERNEL(compute, choose_transform)(size)) {}

int Fft::next_fast_size(int size) { return HWY_STATIC_DISPATCH(next_fast_size)(size); }

}  // namespace lowdim
#endif
