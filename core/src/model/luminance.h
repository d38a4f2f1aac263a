#pragma once

#include "model/covariance_map.h"

namespace lowdim {

// From a pixel for each window of the finest scale to the size of the image, linearly between the
// windows' centres.
Image interpolate_windows(const CovarianceMap& map, const Image& of_windows);

// The blurred picture that a map gives away directly, with the map's offset added. Where the image
// is a constant x, C = x² g gᵀ for the filters' sums g. A bank with no such sums gives the mean.
// A fovea is sharp.
Image luminance(const CovarianceMap& map);

}  // namespace lowdim
