#pragma once

#include "lowdim/compute/compute.h"

namespace lowdim {

// A complex Fourier transform in each lane: Z[k] = Σ_t z[t] exp(−2πi kt / size).
// A sample is a vector of real parts followed by a vector of imaginary parts. Swapping the two on
// the way in and on the way out gives the inverse, times `size`.
class Fft {
 public:
  // `size` has no prime factor above 5.
  Fft(const Compute& compute, int size);
  static int next_fast_size(int size);

  int size() const { return static_cast<int>(positions_.size()); }

  // The transform works in place, on input whose sample t is at positions()[t]. Callers copy their
  // input anyway, and so the shuffle is free. The output is in order.
  const int* positions() const { return positions_.data(); }
  void operator()(float* samples) const { transform_(plan_.data(), samples); }

 private:
  Floats plan_;
  std::vector<int> positions_;
  void (*transform_)(const float* plan, float* samples);
};

}  // namespace lowdim
