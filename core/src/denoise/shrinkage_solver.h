#pragma once

#include <optional>
#include <vector>

#include "denoise/shrinkage.h"
#include "optimize/solver.h"

namespace lowdim {

// Passes of the local low-dimensionality prior, each guided by the last. A step is a few tiles.
class ShrinkageSolver : public Solver {
 protected:
  explicit ShrinkageSolver(Compute& compute) : compute_(compute) {}

  // Refuses an image that would not fit, before its planes are made.
  void require_memory(int channels, int height, int width) const;

  // The last thing that a constructor does. The noise has variance one.
  void begin(PaddedPlanes noisy, std::vector<ShrinkagePass> passes);

  // After the last whole pass.
  const PaddedPlanes& estimate() const { return finished_passes_ == 0 ? noisy_ : estimate_; }

  Compute& compute_;

 private:
  void advance() override;

  // Sees each pass's result, and may change it.
  virtual void correct(PaddedPlanes& /*estimate*/) {}

  std::vector<ShrinkagePass> passes_;
  int finished_passes_ = 0;
  PaddedPlanes noisy_;
  PaddedPlanes estimate_;
  std::optional<Shrinkage> shrinkage_;
};

}  // namespace lowdim
