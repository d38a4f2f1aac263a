#pragma once

#include "lowdim/map.h"
#include "views/drawing.h"

// Labelled pictures of our nouns, to be put on a sheet().
namespace lowdim {

Drawing draw_filter(const FilterBank& bank, int index, int side);

// Each filter above its amplitude spectrum; and the same under a heading.
Drawing draw_filters(const Compute& compute, const FilterBank& bank, int side, int columns);
Drawing draw_bank(const FilterBank& bank);

// Its luminance, its local dimensionality and its eigenvalues.
Drawing draw_map(const Machine& machine, const Map& map);

// The original, the synthesis, and their difference.
Drawing draw_synthesis(const Image& original, const Image& synthesis);

// Where an image's map is still unlike the target.
Drawing draw_mismatch(const Machine& machine, const Image& image, const Map& map);

}  // namespace lowdim
