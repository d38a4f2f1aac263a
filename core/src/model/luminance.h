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

inline double mean_luminance(const CovarianceMap& map) { return statistics(luminance(map)).mean; }

// Whether synthesis holds the source's mean, which so wide windows leave loose.
inline bool holds_mean(const CovarianceMap& map) {
  return (map.settings.scales > 1 || map.settings.foveation) && map.source.deviation;
}

// For matrices that may have been changed by hand. If their mean_luminance() is no longer the one
// that was measured, the source's moments are not theirs, and its deviation is dropped.
void check_luminance(CovarianceMap& map, double measured);

}  // namespace lowdim
