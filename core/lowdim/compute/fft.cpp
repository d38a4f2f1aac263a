// KissFFT with a vector for its scalar: each lane holds a transform of its own.
#include "lowdim/compute/fft.h"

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
#define HWY_TARGET_INCLUDE "lowdim/compute/fft.cpp"
#include <hwy/foreach_target.h>

#include "lowdim/compute/lanes-inl.h"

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

// Where kf_work() puts each sample before its butterflies: the digits of t, reversed.
std::vector<int> input_positions(const float* plan) {
  const auto* state = reinterpret_cast<const kiss_fft_state*>(plan);
  std::vector<int> positions(state->nfft);
  for (int t = 0; t < state->nfft; ++t) {
    for (int stage = 0, digits = t; digits > 0; digits /= state->factors[stage], stage += 2) {
      positions[t] += digits % state->factors[stage] * state->factors[stage + 1];
    }
  }
  return positions;
}

// The butterflies of kf_work(), a stage at a time. Its recursion, which ends in a call for every
// few samples, takes as long again as they do.
HWY_FLATTEN void transform(const float* plan, float* samples) {
  auto* state = reinterpret_cast<kiss_fft_state*>(const_cast<float*>(plan));
  auto* const begin = reinterpret_cast<kiss_fft_cpx*>(samples);
  auto* const end = begin + state->nfft;
  const int* factor = state->factors;
  while (factor[1] > 1) factor += 2;
  const auto run_stage = [&](int radix, int span) LOWDIM_LAMBDA {
    const int stride = state->nfft / (radix * span);
    kiss_fft_cpx* block = begin;
    const std::ptrdiff_t step = radix * span;
    for (; radix == 4 && block != end; block += step) kf_bfly4(block, stride, state, span);
    for (; radix == 2 && block != end; block += step) kf_bfly2(block, stride, state, span);
    for (; radix == 3 && block != end; block += step) kf_bfly3(block, stride, state, span);
    for (; radix == 5 && block != end; block += step) kf_bfly5(block, stride, state, span);
  };
  run_stage(factor[0], 1);
  while (factor != state->factors) {
    factor -= 2;
    run_stage(factor[0], factor[1]);
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {

Fft::Fft(const Compute& compute, int size)
    : plan_(LOWDIM_KERNEL(compute, plan_transform)(size)),
      positions_(LOWDIM_KERNEL(compute, input_positions)(plan_.data())),
      transform_(LOWDIM_KERNEL(compute, transform)) {}

int Fft::next_fast_size(int size) { return HWY_STATIC_DISPATCH(next_fast_size)(size); }

}  // namespace lowdim
#endif
