#pragma once

#include "lowdim/model/covariance_map.h"

// Labelled pictures of our nouns, to be put on a sheet().
namespace lowdim {

// Each filter above its amplitude spectrum.
Image draw_bank(const Compute& compute, const FilterBank& bank);

// Its luminance, its local dimensionality and its eigenvalues.
Image draw_map(Compute& compute, const CovarianceMap& map);

// The original, the synthesis, and their difference.
Image draw_synthesis(const Image& original, const Image& synthesis);

// Where an image's map is still unlike the target.
Image draw_mismatch(Compute& compute, const Image& image, const CovarianceMap& target);

}  // namespace lowdim
