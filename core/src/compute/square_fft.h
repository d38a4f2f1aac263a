#pragma once

#include "compute/fft.h"

namespace lowdim {

// The two-dimensional transform of a small real square, padded with zeros to a larger grid.
// A spectrum is its real parts and then its imaginary parts, each
// [horizontal frequency: grid][vertical frequency: grid/2 + 1].
class SquareFft {
 public:
  SquareFft(const Compute& compute, int side, int grid);

  int grid() const { return fft_.size(); }
  int half() const { return grid() / 2 + 1; }
  int bins() const { return grid() * half(); }
  std::size_t scratch_floats() const;

  // How many bins of the full spectrum this one stands for: itself, and perhaps its conjugate.
  int multiplicity(int bin) const { return 2 * (bin % half()) % grid() == 0 ? 1 : 2; }

  void forward(const float* square, float* spectrum, float* scratch) const;

  // square(t) = Re Σ_bins spectrum(ω) exp(iω·t)
  void adjoint(const float* spectrum, float* square, float* scratch) const;

 private:
  int side_;
  int lanes_;
  Fft fft_;
};

}  // namespace lowdim
