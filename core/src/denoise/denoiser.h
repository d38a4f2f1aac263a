#pragma once

#include "denoise/shrinkage_solver.h"
#include "lowdim/denoise.h"

namespace lowdim {

// Removes white Gaussian noise, which is the same in each channel: a pass that keeps each group's
// large eigenvalues, and then Wiener passes. It is close to NL-Bayes (Lebrun, Buades and Morel).
class Denoiser : public ShrinkageSolver {
 public:
  Denoiser(Compute& compute, Image noisy, const DenoiseOptions& options);

  // As given or as estimated, in 8-bit levels.
  double sigma() const { return 255 * deviation_; }

  // After the last whole pass, at the source's scale and depth but not rounded to it.
  Image image() const;

 private:
  Image source_;
  ImageStatistics range_;
  double deviation_;
};

}  // namespace lowdim
