#pragma once

#include "model/map_layout.h"
#include "optimize/lbfgs.h"
#include "synthesis/synthesis_plan.h"

namespace lowdim {

// Blurs a gradient and scales its chroma, as the stage asks. Under foveated windows, where a pixel
// far out gets a small gradient, it makes up for that in place of the blur. It is empty if there is
// nothing to do.
Lbfgs::Preconditioner preconditioner(Compute& compute, const MapLayout& layout,
                                     const SynthesisStage& stage);

}  // namespace lowdim
