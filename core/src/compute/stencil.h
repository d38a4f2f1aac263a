#pragma once

#include <vector>

#include "compute/compute.h"

namespace lowdim {

// The filter K = [side, 1 − 2·side, side] along both axes of row-major grids that are mirrored at
// their edges. It is its own adjoint, and positive definite while side < 1/4. A positive side
// blurs, and a negative one sharpens.
class Stencil {
 public:
  struct Grids {
    int rows;
    int columns;
    std::ptrdiff_t pitch;         // from one to the next
    std::vector<double> weights;  // one for each, which counts its share of the product
  };

  // One after another, which all count alike.
  static Grids pictures(int rows, int columns, int count) {
    return {rows, columns, std::ptrdiff_t{rows} * columns, std::vector<double>(count, 1)};
  }

  Stencil(Compute& compute, Grids grids, double side);

  // result = K x, or result += gain · K x. The two must not overlap. Both return ⟨x, K x⟩.
  double apply(const float* x, float* result) { return run(x, 1, false, result); }
  double add(const float* x, double gain, float* result) { return run(x, gain, true, result); }

  // Some rows of one grid, for the kernel.
  struct Band {
    const float* x;
    float* result;
    int rows;
    int columns;
    bool has_above;
    bool has_below;
  };

 private:
  double run(const float* x, double gain, bool add, float* result);

  Compute& compute_;
  Grids grids_;
  float side_;
  int band_rows_;
};

}  // namespace lowdim
