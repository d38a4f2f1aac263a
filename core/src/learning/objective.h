#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "model/filter_bank.h"

// The objective of section 3.1, per pixel, on a standardized ensemble:
//
//   E = mean_P tr √C_P  +  λ · mean_t (x − Σ_i z_i)²  −  μ · tr √Cov[z̃]
//
// where z_i = f̃_i * f_i * x, and z̃_i is the same through the blurred filter h·f_i.
namespace lowdim {

struct ObjectiveWeights {
  double local = 1;
  double reconstruction = 300;  // λ
  double diversity = 3;         // μ

  bool operator==(const ObjectiveWeights&) const = default;
};

struct ObjectiveTerms {
  double local_dimensionality = 0;
  double reconstruction = 0;
  double diversity = 0;

  double weighted(const ObjectiveWeights& weights) const {
    return weights.local * local_dimensionality + weights.reconstruction * reconstruction -
           weights.diversity * diversity;
  }

  // As a fraction of the ensemble's standard deviation.
  double reconstruction_error() const { return std::sqrt(reconstruction); }
};

// h, a peak-one Gaussian of σ = 3, which blurs a filter's spectrum.
inline std::vector<float> blurring_window(int kernel) {
  const std::vector<float> profile = gaussian(kernel, 3);
  std::vector<float> window;
  for (const float row : profile) {
    for (const float column : profile) window.push_back(row * column);
  }
  return window;
}

}  // namespace lowdim
