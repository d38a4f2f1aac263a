#pragma once

#include "lowdim/image.h"

namespace lowdim {

// Whether its alpha is a mask, which is opaque somewhere, and not a fourth channel of measurements.
bool is_cut_out(const Image& image);

// Gives what a cut-out hides the colours around it. Files hold white, black or leftovers there,
// which a filter would draw into the visible edge as a fringe.
void fill_hidden_pixels(Image& image);

// For where alpha has no place.
void flatten_on_white(Image& image);

}  // namespace lowdim
