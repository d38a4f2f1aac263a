#pragma once

#include "denoise/jpeg_coefficients.h"
#include "denoise/shrinkage_solver.h"

namespace lowdim {

// Decodes a JPEG file with the prior: passes that keep each group's large eigenvalues alternate
// with moving the DCT coefficients back into the intervals that the file gives.
class Restorer : public ShrinkageSolver {
 public:
  Restorer(Compute& compute, ByteView jpeg, Reading reading);

  // After the last whole pass, with the reading options applied. It is not rounded to 8 bits.
  Image image() const;

 private:
  void correct(PaddedPlanes& estimate) override;

  Reading reading_;
  JpegCoefficients file_;
  std::vector<float> deviations_;  // of each component's error, in levels
};

}  // namespace lowdim
