#pragma once

#include <array>
#include <vector>

#include "compute/compute.h"
#include "denoise/brightness_curve.h"
#include "denoise/padded_planes.h"

namespace lowdim {

inline constexpr int kLargestPatch = 8;

// The shortest side that has enough patches to choose a group from.
inline constexpr int kSmallestShrinkable = 16;

// Strengths are in units of the noise's variance, which is the same in every channel.
struct ShrinkagePass {
  enum class Rule {
    kThreshold,  // by the noisy patches' own eigenvalues
    kWiener,     // by those of the guide's
  };

  Rule rule;
  int patch;         // pixels a side
  int members = 32;  // patches in a group: 16, 32, 48 or 64
  int stride;        // between the patches that groups are found for, at most `patch`
  int search = 32;   // side of the square that they are found in: 16 or 32

  // The threshold over the largest eigenvalue that noise gives, or the Wiener filter's noise.
  float strength = 1;
  int sharpness = 8;        // the threshold's power: 2, 4 or 8
  float mean_strength = 1;  // the noise that is assumed in the mean patch
  float flat = 0;  // a group whose guide has less variance than this is taken as its mean patch
};

// One pass of the local low-dimensionality prior, on windows whose members are chosen by likeness.
// For each patch on a grid it groups the nearest patches, shrinks the group's small eigenvalues,
// and averages all the estimates of each pixel.
class Shrinkage {
 public:
  // All outlive the pass.
  struct Inputs {
    const PaddedPlanes& noisy;
    const PaddedPlanes& guide;
    const PaddedPlanes& luma;         // patches are compared on its first channel
    const BrightnessCurve& variance;  // of the noise, at that channel's brightness
  };

  Shrinkage(Compute& compute, const ShrinkagePass& pass, int grid_shift, const Inputs& inputs);

  static int count_steps(int height, int width);
  bool done() const { return next_ == batches_.size(); }
  void step();

  // Once it is done.
  PaddedPlanes finish();

  struct Tile {
    int top;
    int left;
  };

  // What the kernels of shrinkage.cpp work on.
  struct Work {
    ShrinkagePass pass;
    int grid_shift;
    Inputs inputs;
    std::array<float, kLargestPatch> taper;  // zero past the patch
    PaddedPlanes sums;
    PaddedPlanes weights;  // of the patches that have their corner there
  };

 private:
  Compute& compute_;
  Work work_;
  std::vector<std::vector<Tile>> batches_;
  std::size_t next_ = 0;
};

}  // namespace lowdim
