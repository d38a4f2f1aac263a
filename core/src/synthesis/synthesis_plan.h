#pragma once

#include <vector>

#include "lowdim/synthesis.h"
#include "model/covariance_map.h"
#include "optimize/state.h"

namespace lowdim {

// One run of an optimizer on a MapLoss: L-BFGS within the source's range, unless it is the paper's.
//
// Synthesis is phase retrieval, and descent sticks in patches where one band has the wrong sign. So
// a stage may be lifted: it adds the maps of several images, and only the first is kept. The others
// hold the energy whose phase is still unknown, and give it up as the first finds that phase.
struct SynthesisStage {
  int steps;
  double whitening = 0;  // one makes the loss the map mismatch itself, which descends more slowly
  int components = 1;
  double floor = 1e-4;  // eigenvalues below it are not whitened
  bool repair = false;  // lifts only where the map is unmatched, and is skipped if it is nowhere
};

struct SynthesisPlan {
  std::vector<SynthesisStage> stages;
  double tolerance = 0;
  double noise = 0;  // in the first image at the start

  int steps() const;

  // A checkpoint keeps its own plan, so that it outlives a change to the usual ones.
  void serialize(State& state);
};

SynthesisPlan plan_synthesis(const CovarianceMap& map, const SynthesisOptions& options);

}  // namespace lowdim
