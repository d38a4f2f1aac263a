#pragma once

#include <span>

#include "lowdim/compute/square_fft.h"

namespace lowdim {

// The paper divides each gradient's spectrum by √P (section 3.2.2). Here that is a change of
// variables, f = S u with S = P^(−1/4): descent in u moves f along S² ∇f, and L-BFGS can use it
// too. S is symmetric, and is one at the strongest frequencies.
class GradientScaling {
 public:
  // `power` is on SpectralTerms::grid().
  GradientScaling(Compute& compute, int kernel, std::span<const float> power);

  // To each filter.
  void apply(std::span<float> taps);

 private:
  Compute& compute_;
  std::size_t area_;
  SquareFft fft_;
  std::vector<float> gains_;
};

}  // namespace lowdim
