#pragma once

#include "denoise/jpeg_coefficients.h"
#include "denoise/pass_sequence.h"
#include "optimize/solver.h"

namespace lowdim {

// Decodes a JPEG file with the prior: passes that shrink each group's small eigenvalues alternate
// with moving the DCT coefficients back into the intervals that the file gives.
class Restorer : public Solver {
 public:
  Restorer(Compute& compute, ByteView jpeg, Reading reading);

  // After the last whole pass, with the reading options applied. It is not rounded to 8 bits.
  Image image() const;

 private:
  void advance() override;

  Compute& compute_;
  Reading reading_;
  JpegCoefficients file_;
  std::vector<float> deviations_;  // of each component's error, in levels
  PaddedPlanes restored_;          // in those units
  std::optional<PassSequence> passes_;
};

}  // namespace lowdim
