#pragma once

#include <algorithm>
#include <array>

#include "compute/compute.h"

namespace lowdim {

// A complex Fourier transform in each lane: Z[k] = Σ_t z[t] exp(−2πi kt / size). Swapping real and
// imaginary parts on the way in and on the way out gives the inverse, times `size`.
class Fft {
 public:
  // Sample t is the vectors at real + t·pitch and imaginary + t·pitch.
  struct Input {
    const float* real;
    const float* imaginary;
    std::ptrdiff_t pitch;

    // Up to two runs of `size` vectors that the caller needs next. They are fetched into the cache
    // between the butterflies, which hides the wait for them.
    std::array<const float*, 2> upcoming{};
  };

  // These take half the time of their neighbours, and are whole numbers of vectors.
  static constexpr int kFastestSizes[] = {32, 48, 64, 80, 96, 128, 144, 160, 192, 256};

  // `size` has no prime factor above 5.
  Fft(const Compute& compute, int size);
  static int next_fast_size(int size);
  static int next_fastest_size(int size) { return *std::ranges::lower_bound(kFastestSizes, size); }

  int size() const { return size_; }

  // Each sample of the output is a vector of real parts and then one of imaginary parts. The output
  // is aligned, and apart from the input.
  void operator()(const Input& input, float* output) const {
    transform_(plan_.data(), input, output);
  }

  using Transform = void (*)(const float* plan, const Input& input, float* output);

 private:
  int size_;
  Floats plan_;
  Transform transform_;
};

}  // namespace lowdim
