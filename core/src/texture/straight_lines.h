#pragma once

#include <span>
#include <vector>

#include "lowdim/image.h"

namespace lowdim {

// A filter of a few pixels cannot tell a straight line from one that wanders. But along a straight
// line the detail stays the same, so the picture differs little from itself moved that way.
struct LineShift {
  int x;
  int y;
  double change;  // the most that it may change the picture's Laplacian, in the mean square
  double weight;
};

// Shifts of several lengths, in the directions of one channel's lines. Without lines there are
// none.
std::vector<LineShift> find_line_shifts(std::span<const float> pixels, Size size);

// weight · Σ shift.weight · max(0, change − shift.change)², of periodic pixels. Adds its gradient.
double add_line_gradient(std::span<const LineShift> shifts, double weight,
                         std::span<const float> pixels, Size size, std::span<float> gradient);

}  // namespace lowdim
