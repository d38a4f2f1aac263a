#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace lowdim {

// Floats in the widest vector of any instruction set, and in a cache line.
inline constexpr int kMaxLanes = 16;

template <class Integer>
constexpr Integer ceil_div(Integer value, int divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, int multiple) {
  return ceil_div(value, multiple) * multiple;
}

// The distance between rows of `floats` numbers: an odd count of cache lines, so that a walk down
// a column visits every set of the cache.
constexpr std::size_t odd_pitch(std::size_t floats) {
  return (ceil_div(floats, kMaxLanes) | 1U) * kMaxLanes;
}

template <class T>
struct VectorAlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{kMaxLanes * sizeof(float)};

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kAlignment));
  }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, kAlignment); }
  bool operator==(const VectorAlignedAllocator&) const = default;
};

using Floats = std::vector<float, VectorAlignedAllocator<float>>;

}  // namespace lowdim
