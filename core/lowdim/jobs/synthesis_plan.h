#pragma once

#include <vector>

#include "lowdim/jobs/options.h"
#include "lowdim/model/covariance_map.h"
#include "lowdim/optimize/state.h"

namespace lowdim {

// One optimizer on one loss. Constants are for a map of scale one.
struct SynthesisStage {
  enum class Solver {
    kPaper,     // L1 distance, harmonically decaying steps, no bounds
    kMomentum,  // L1 distance, heavy ball
    kWhitened,  // whitened squared distance, L-BFGS
  };

  Solver solver;
  int steps;
  double floor = 1e-4;  // added to the target's eigenvalues before whitening
  int summands = 1;     // images whose maps are added; all but the first are dropped in the end
  double penalty = 0;   // on the energy of those
  double rate = 0.02;
  double momentum = 0.97;
  int memory = 6;
};

struct SynthesisPlan {
  std::vector<SynthesisStage> stages;
  double tolerance = 0;
  bool start_from_luminance = true;  // else from the mean
  double noise = 0.05;
  double extra_noise = 0.05;

  int steps() const;

  // A checkpoint keeps its own plan, so that it outlives a change to the usual ones.
  void exchange(State& state);
};

SynthesisPlan plan_synthesis(const CovarianceMap& map, const Options& options);

}  // namespace lowdim
