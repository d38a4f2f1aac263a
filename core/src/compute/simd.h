#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lowdim {

// An instruction set for which the kernels are compiled.
struct Simd {
  std::string_view name;
  int lanes;
  std::int64_t target;  // Highway's bit for it
};

// Those that this machine runs, best first.
std::vector<Simd> available_simd();

// One of them by name, or "best".
Simd find_simd(std::string_view name);

}  // namespace lowdim
