#pragma once

#include <optional>
#include <vector>

#include "denoise/shrinkage.h"

namespace lowdim {

// Passes of the local low-dimensionality prior, each guided by the last. A step is a few tiles.
class PassSequence {
 public:
  // The noise has variance one, times the curve's value at the brightness of `luma`. Patches are
  // compared on `luma` too, which must outlive the passes. Without it, the estimate serves for
  // both.
  PassSequence(Compute& compute, PaddedPlanes noisy, std::vector<ShrinkagePass> passes,
               const BrightnessCurve& variance = {}, const PaddedPlanes* luma = nullptr);

  // Refuses an image that would not fit, before its planes are made.
  static void require_memory(const Compute& compute, int channels, int height, int width);

  // Returns whether it finished a pass.
  bool step();
  bool done() const { return finished_ == std::ssize(passes_); }

  // What the Wiener passes filter. It may be changed between passes.
  PaddedPlanes& noisy() { return noisy_; }

  // After the last whole pass.
  PaddedPlanes& estimate() { return finished_ == 0 ? noisy_ : estimate_; }
  const PaddedPlanes& estimate() const { return finished_ == 0 ? noisy_ : estimate_; }

 private:
  Compute& compute_;
  PaddedPlanes noisy_;
  std::vector<ShrinkagePass> passes_;
  BrightnessCurve variance_;
  const PaddedPlanes* luma_;
  int finished_ = 0;
  PaddedPlanes estimate_;
  std::optional<Shrinkage> shrinkage_;
};

}  // namespace lowdim
