#pragma once

#include "lowdim/image.h"

namespace lowdim {

// The standard deviation of white noise in an image, from the finest detail of its smoothest blocks
// (after Ponomarenko and others, 2007). Smoothness is judged on the coarse DCT coefficients, whose
// noise is independent of the fine ones', so choosing by it does not bias the estimate.
double estimate_noise(const Image& image);

// Clipping noise of this deviation to 0 and 1 moves the mean near either end. This moves it back.
void undo_clipping_bias(Image& image, double deviation);

}  // namespace lowdim
