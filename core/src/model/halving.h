#pragma once

#include <span>

#include "model/map_layout.h"

namespace lowdim {

// From one scale to the next, of ⌈length / 2⌉ samples a side, under the taps (1, 3, 3, 1) / 8.
class Halving {
 public:
  Halving(Compute& compute, const MapLayout& layout);

  int width() const { return ceil_div(layout_.width, 2); }
  int height() const { return ceil_div(layout_.height, 2); }
  std::size_t values() const { return std::size_t{1} * width() * height() * layout_.channels; }

  void apply(std::span<const float> whole, std::span<float> half) const;
  void add_adjoint(std::span<const float> half, std::span<float> whole) const;

  // Linear between the half's samples.
  std::vector<float> enlarge(std::span<const float> half) const;

 private:
  Compute& compute_;
  MapLayout layout_;
  AxisSources rows_;
  AxisSources columns_;
};

}  // namespace lowdim
