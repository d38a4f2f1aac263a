#pragma once

#include <hwy/detect_targets.h>

#include "compute/compute.h"

// The copy of a kernel that was compiled for `compute`'s instruction set. Highway's own dispatch
// keeps its choice in a global, which could not differ between two jobs.
#define LOWDIM_KERNEL(compute, name)                                \
  [](std::int64_t chosen) -> decltype(&HWY_STATIC_DISPATCH(name)) { \
    if (chosen == HWY_AVX3) return HWY_CHOOSE_AVX3(name);           \
    if (chosen == HWY_AVX2) return HWY_CHOOSE_AVX2(name);           \
    return &HWY_STATIC_DISPATCH(name);                              \
  }((compute).simd().target)

// Marks a lambda in a kernel, which does not inherit the instruction set around it.
#if HWY_COMPILER_MSVC
#define LOWDIM_LAMBDA
#else
#define LOWDIM_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

// Precedes a loop over a register block.
#define LOWDIM_UNROLLED HWY_UNROLL(16)
