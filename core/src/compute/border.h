#pragma once

#include <span>
#include <vector>

#include "compute/planes.h"

namespace lowdim {

// For each sample of an extended axis, the sample of the image that it repeats.
using AxisSources = std::vector<int>;

// `extent` samples of an axis of `length` that is mirrored without end, beginning at `first`.
AxisSources mirrored_axis(int length, int first, int extent);

// The same, of an axis that repeats.
AxisSources periodic_axis(int length, int first, int extent);

// Extends row-major pictures past their edges into Planes, and the adjoint of that.
class Border {
 public:
  Border(Compute& compute, int height, int width, AxisSources rows, AxisSources columns);

  void extend(std::span<const float> pictures, Planes& extended) const;

  // Each pixel becomes the sum of all its copies.
  void fold(const Planes& extended, std::span<float> pictures) const;

  struct Layout {
    int height;
    int width;
    AxisSources rows;
    AxisSources columns;
    std::vector<int> strip_sources;            // of a strip that is a plain copy, else −1
    std::vector<std::vector<int>> row_copies;  // the inverse of `rows`
    int plain_column = 0;                      // where the first unmirrored copy of a row begins
  };

 private:
  Compute& compute_;
  Layout layout_;
};

}  // namespace lowdim
