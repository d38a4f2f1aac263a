#pragma once

#include <span>
#include <vector>

namespace lowdim {

// The paper divides each gradient's spectrum by √P (section 3.2.2). Here that is a change of
// variables, f = S u with S = P^(−1/4): descent in u moves f along S² ∇f, and L-BFGS can use it
// too.
//
// The spectrum is the filter's cosine transform, which nearly diagonalizes the covariance of image
// patches. A Fourier transform would let the filter's edges leak into the strongest frequencies.
class GradientScaling {
 public:
  // `power` is on SpectralTerms::grid(), and S = P^(−exponent).
  GradientScaling(int kernel, std::span<const float> power, double exponent);

  // To each filter. S is symmetric, and near one at the strongest frequency.
  void apply(std::span<float> taps);

 private:
  int kernel_;
  std::vector<float> basis_;
  std::vector<float> gains_;
  std::vector<float> work_;
};

}  // namespace lowdim
