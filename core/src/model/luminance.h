#pragma once

#include "model/covariance_map.h"

namespace lowdim {

// The blurred picture that a map gives away directly, with the map's offset added. Where the image
// is a constant x, C = x² g gᵀ for the filters' sums g. A bank with no such sums gives the mean.
Image luminance(const CovarianceMap& map);

}  // namespace lowdim
