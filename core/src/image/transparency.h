#pragma once

#include "lowdim/image.h"

namespace lowdim {

inline bool is_cut_out(const Image& image) { return !image.alpha.empty(); }

// Gives what a cut-out hides the colours around it, if it is blank. Files hold white or black
// there, which a filter would draw into the visible edge as a fringe.
void fill_hidden_pixels(Image& image);

// For where alpha has no place.
void flatten_on_white(Image& image);

}  // namespace lowdim
