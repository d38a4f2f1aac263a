#include "compute/simd.h"

#include <hwy/detect_targets.h>

#include <array>

#include "io/text.h"
#include "lowdim/error.h"

namespace lowdim {

std::vector<Simd> available_simd() {
  constexpr std::array kKnown = {
      Simd{"avx512", 16, HWY_AVX3}, Simd{"avx2", 8, HWY_AVX2},
      Simd{"sse2", 4, HWY_SSE2},    Simd{"neon", 4, HWY_NEON_WITHOUT_AES},
      Simd{"simd128", 4, HWY_WASM}, Simd{"portable", 4, HWY_EMU128}};
  std::int64_t usable = HWY_TARGETS;
#if HWY_ARCH_X86
  if (!__builtin_cpu_supports("x86-64-v4")) usable &= ~HWY_AVX3;
  if (!__builtin_cpu_supports("x86-64-v3")) usable &= ~HWY_AVX2;
#endif
  std::vector<Simd> available;
  for (const Simd& simd : kKnown) {
    if ((usable & simd.target) != 0) available.push_back(simd);
  }
  return available;
}

Simd find_simd(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Simd& simd : available_simd()) {
    if (name == "best" || name == simd.name) return simd;
    names.push_back(simd.name);
  }
  throw UsageError("simd", "'{}' is not on this machine, which has {}", name, joined(names));
}

}  // namespace lowdim
