#pragma once

#include "model/covariance_map.h"

// Labelled pictures of our nouns, to be put on a sheet().
namespace lowdim {

Image draw_filter(const FilterBank& bank, int index, int side);

// Each filter above its amplitude spectrum; and the same under a heading.
Image draw_filters(const Compute& compute, const FilterBank& bank, int side, int columns);
Image draw_bank(const Compute& compute, const FilterBank& bank);

// Its luminance, its local dimensionality and its eigenvalues.
Image draw_map(Compute& compute, const CovarianceMap& map);

// The original, the synthesis, and their difference.
Image draw_synthesis(const Image& original, const Image& synthesis);

// Where an image's map is still unlike the target.
Image draw_mismatch(Compute& compute, const Image& image, const CovarianceMap& target);

}  // namespace lowdim
