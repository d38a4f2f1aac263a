#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "lowdim/file.h"

namespace lowdim {

inline constexpr int kFewestFilters = 2;
inline constexpr int kMostFilters = 64;
inline constexpr int kLargestKernel = 64;

struct FilterBank {
  int count = 0;               // N
  int size = 0;                // K
  std::vector<float> taps;     // N × K × K
  bool log_intensity = false;  // it was learned from the logarithm of its images
  std::string settings;        // how it was made, as the JSON that its file keeps

  FilterBank() = default;
  FilterBank(int filters, int kernel)
      : count(filters), size(kernel), taps(static_cast<std::size_t>(filters) * kernel * kernel) {}

  std::size_t area() const { return static_cast<std::size_t>(size) * size; }
  std::span<float> filter(int index) { return {&taps[index * area()], area()}; }
  std::span<const float> filter(int index) const { return {&taps[index * area()], area()}; }
};

// The size of a built-in bank (4, 7, 10 or 12), a bank, or the file of a bank or a map.
using BankSource = std::variant<int, FilterBank, File>;

FilterBank read_bank(const BankSource& source);

// As a .npz file.
Bytes write_bank(const FilterBank& bank);

}  // namespace lowdim
