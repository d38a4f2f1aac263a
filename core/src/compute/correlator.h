#pragma once

#include <optional>
#include <span>

#include "compute/fft.h"
#include "compute/planes.h"
#include "compute/tiling.h"

namespace lowdim {

// Correlates each plane with each of some square kernels, where they fit, by overlap-save or,
// if they are small, directly:
//
//   output_ik(r, c) = Σ_a,b kernel_k(a, b) · input_i(r + a, c + b)
class Correlator {
 public:
  using Shape = Tiling::Shape;

  Correlator(Compute& compute, const Shape& shape);

  // kernels × kernel × kernel
  void set_kernels(std::span<const float> taps);

  void apply(const Planes& input, Planes& output) const;

  // The gradients of ⟨weights, output⟩. `weights` is zero past its last column.
  void input_gradient(const Planes& weights, Planes& gradient);
  void kernel_gradient(const Planes& input, const Planes& weights, std::span<float> gradient);

  // What the kernels of correlator.cpp work on.
  struct Plan {
    Shape shape;
    Tiling tiling;
    Fft down;
    Fft across;
    Floats kernel_spectra;  // divided by the tile's area

    std::size_t spectrum_floats() const { return std::size_t{2} * down.size() * across.size(); }
    std::size_t work_floats() const;  // of a TileFft
    std::size_t scratch_floats() const { return work_floats() + spectrum_floats(); }
  };

 private:
  Compute& compute_;
  Plan plan_;
  std::vector<float> direct_taps_;  // empty for large kernels
  Planes kernels_;
  std::optional<Planes> piece_gradients_;
  std::optional<Planes> kernel_gradients_;
  Floats input_spectra_;
};

}  // namespace lowdim
