#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>

namespace lowdim {

// SplitMix64 (Steele, Lea and Flood, 2014). The standard library's distributions differ between
// implementations, and a seed must mean the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  std::uint64_t& state() { return state_; }

  int below(int bound) { return static_cast<int>(next() % bound); }

  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  // Box and Muller's transform, which makes two normal deviates at a time.
  void fill_normal(std::span<float> values, float deviation = 1) {
    for (std::size_t i = 0; i < values.size(); i += 2) {
      const float radius = deviation * std::sqrt(-2 * std::log(static_cast<float>(1 - uniform())));
      const auto angle = static_cast<float>(2 * std::numbers::pi * uniform());
      values[i] = radius * std::cos(angle);
      if (i + 1 < values.size()) values[i + 1] = radius * std::sin(angle);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace lowdim
