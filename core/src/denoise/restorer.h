#pragma once

#include "denoise/jpeg_coefficients.h"
#include "denoise/pass_sequence.h"
#include "optimize/solver.h"

namespace lowdim {

// Decodes a JPEG file with the prior: passes that shrink each group's small eigenvalues alternate
// with moving the DCT coefficients back into the intervals that the file gives. All components are
// shrunk together, so that the chroma gets the luma's edges. A colour picture has its first passes
// at half size, where a patch can span the chroma's large blocks.
class Restorer : public Solver {
 public:
  Restorer(Compute& compute, ByteView jpeg, Reading reading);

  // After the last whole pass, with the reading options applied. It is not rounded to 8 bits.
  Image image() const;

 private:
  void advance() override;
  void finish_half_size_pass();
  void finish_full_size_pass();

  Compute& compute_;
  Reading reading_;
  JpegCoefficients file_;
  PaddedPlanes restored_;  // in the file's units
  bool at_half_size_;
  std::optional<PassSequence> passes_;
};

}  // namespace lowdim
