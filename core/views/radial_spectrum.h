#pragma once

#include <vector>

#include "learning/ensemble.h"

namespace lowdim {

// The ensemble's amplitude spectrum, averaged over orientation (Figure 4, left). Entry k is at
// k / grid cycles a pixel, up to one half.
std::vector<float> radial_spectrum(Compute& compute, const Ensemble& ensemble, int grid);

}  // namespace lowdim
