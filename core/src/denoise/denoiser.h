#pragma once

#include <optional>
#include <vector>

#include "denoise/noise_model.h"
#include "denoise/pass_sequence.h"
#include "lowdim/denoise.h"
#include "optimize/solver.h"

namespace lowdim {

// Removes the noise of a NoiseModel, from the chroma and then from the luma. Each goes from its
// coarsest scale to the full size, and a cleaned scale replaces the coarse part of the next. At a
// scale, one pass keeps each group's large eigenvalues and Wiener passes refine that, which is
// close to NL-Bayes (Lebrun, Buades and Morel, 2013).
class Denoiser : public Solver {
 public:
  Denoiser(Compute& compute, Image noisy, const DenoiseOptions& options);

  NoiseKind noise() const { return noise_.kind; }

  // As given or as estimated, in 8-bit levels.
  double sigma() const { return sigma_; }

  // After the last whole pass, at the source's scale and depth but not rounded to it.
  Image image() const;

 private:
  // The luma, or both channels of chroma, at one scale.
  struct Stage {
    int first_channel;
    int scale;
    std::vector<ShrinkagePass> passes;
  };

  void advance() override;
  void split_colours();
  void plan_stages();
  void start_stage();
  void finish_stage();
  std::vector<PaddedPlanes>& pyramid(const Stage& stage);
  float deviation(const Stage& stage, int index) const;

  Compute& compute_;
  Image source_;
  ImageStatistics range_;
  bool grey_as_colour_;
  NoiseModel noise_;
  double sigma_ = 0;

  // In the noise model's units, from the full size down.
  std::vector<PaddedPlanes> luma_;
  std::vector<PaddedPlanes> chroma_;

  std::vector<Stage> stages_;
  std::size_t stage_ = 0;
  std::optional<PassSequence> passes_;  // of that stage, in units of its noise
};

}  // namespace lowdim
