#pragma once

#include <span>
#include <vector>

#include "lowdim/compute/fft.h"
#include "lowdim/compute/planes.h"

namespace lowdim {

// Correlates planes with square kernels, in groups that do not mix:
//
//   output_o(r, c) = Σ_i Σ_a,b kernel_oi(a, b) · input_i(r + a − shift, c + b − shift)
//
// with zeros outside the input. Down the columns this is overlap-save by FFT, a column to a lane;
// along the rows it is a plain sum over the taps. At 20 taps that sum costs no more than a second
// transform would, and it needs no transposes. Because the kernels are real, two bands of rows
// share one complex transform, as its real and its imaginary part.
class Correlator {
 public:
  struct Shape {
    int groups;
    int inputs;   // planes in a group
    int outputs;  // planes in a group
    int kernel;   // taps a side
    int shift;
    int rows;  // of the output
    int columns;
  };

  Correlator(Compute& compute, const Shape& shape);

  // outputs × inputs × kernel × kernel
  void set_kernels(std::span<const float> kernels);

  void apply(const Planes& input, Planes& output) const;

  // The gradient of ⟨weights, output⟩ with respect to the kernels, for one input and no shift.
  // `weights` is zero past its last column.
  void kernel_gradient(const Planes& input, const Planes& weights, std::span<float> gradient);

  // Rows of one group's output. An empty band pads an odd count.
  struct Band {
    int group = 0;
    int first_row = 0;
    int rows = 0;
  };

  // The work of one task: two bands, over a run of strips.
  struct Tile {
    Band real;
    Band imaginary;
    int first_strip;
    int strips;
  };

 private:
  Compute& compute_;
  Shape shape_;
  Fft fft_;
  std::vector<Tile> tiles_;
  Planes kernels_;
  Floats kernel_spectra_;
  std::vector<Planes> tile_gradients_;
};

}  // namespace lowdim
