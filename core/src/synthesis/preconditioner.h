#pragma once

#include "model/map_layout.h"
#include "optimize/lbfgs.h"
#include "synthesis/synthesis_plan.h"

namespace lowdim {

// Blurs a gradient and scales its chroma, as the stage asks. It is empty if that is neither.
Lbfgs::Preconditioner preconditioner(Compute& compute, const MapLayout& layout,
                                     const SynthesisStage& stage);

}  // namespace lowdim
