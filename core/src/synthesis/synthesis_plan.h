#pragma once

#include <vector>

#include "lowdim/synthesis.h"
#include "model/covariance_map.h"
#include "optimize/state.h"
#include "synthesis/field_loss.h"

namespace lowdim {

// One run of an optimizer on a MapLoss: L-BFGS within the source's range, unless it is the paper's.
//
// Synthesis is phase retrieval, and descent sticks in patches where one band has the wrong sign. So
// a stage may be lifted: it adds the maps of several images, and only the first is kept. The others
// hold the energy whose phase is still unknown, and give it up as the first finds that phase.
struct SynthesisStage {
  int steps = 0;
  Distance distance{};

  int components = 1;
  double lifting_noise = 0;  // in the added images, as a multiple of the map's own detail
  double penalty = 0;        // on their luminance (MapLoss::set_distance)

  // The preconditioner: the side of a Stencil that blurs the gradient, and the gain of its chroma.
  double smoothing = 0;
  double chroma = 1;

  // The stage works on a SynthesisPart. Stages that follow each other share the halved picture, and
  // within that the luma.
  bool luma = false;
  bool repair = false;  // on the stuck patches, and is skipped if there are none

  int scale = 0;  // on the picture halved this often

  // It goes on when it has become slow, until it stalls or its steps are taken.
  bool patient = false;

  bool on_part() const { return luma || repair || scale > 0; }
};

// When to end short of the tolerance. Gains are the loss's fall in 25 steps, as a share of the
// loss.
struct Patience {
  double stalled_gain = 1e-3;

  // A slow stage of polishing gives way to the next, and a slow run is matched if it is good
  // enough. What is left by default is the rounding of the map's floats, or the sign of detail that
  // is fainter than 8 bits show.
  double slow_gain = 0.5;
  double good_enough = 1e-4;
};

struct SynthesisPlan {
  std::vector<SynthesisStage> stages;
  double tolerance = 0;

  // In the first image at the start: of this deviation, and this multiple of the map's own detail.
  double white_noise = 0;
  double detail_noise = 0;

  // The last stage of a whole plan may use the steps that the others left.
  bool partial = false;

  Patience patience{};

  int steps() const;

  // The stage after the last that shares this one's part.
  int after_part(int stage) const;

  // The plan of the part that a stage works on.
  SynthesisPlan of_part(int stage) const;

  // A checkpoint keeps its own plan, so that it outlives a change to the usual ones.
  void serialize(State& state);
};

// Whether the tolerance is reached before the phase of the detail is found, as for a live picture.
inline bool is_rough(const SynthesisOptions& options) { return options.tolerance > 0.01; }

SynthesisPlan plan_synthesis(const CovarianceMap& map, const SynthesisOptions& options);

}  // namespace lowdim
