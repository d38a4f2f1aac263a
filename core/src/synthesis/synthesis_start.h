#pragma once

#include <optional>

#include "compute/random.h"
#include "model/covariance_map.h"

namespace lowdim {

// Where a synthesis begins, if not in noise.
struct SynthesisStart {
  std::optional<Image> image;  // of the map's size; a grey one serves for a colour map too
  std::optional<Image> mask;   // where it is over one half, pixels keep the start's values

  // For each window, how much of the image to keep there. The rest is the usual start.
  std::optional<Image> shares{};

  // Refuses images that do not suit the map.
  void check(const MapSource& source) const;

  // Adds a foveated map's own pixels to those that are held. Without an image, the rest is black.
  void hold_fovea(const CovarianceMap& map);

  // For sample `index` of an image like the source.
  float value(std::size_t index) const { return image->values[index % image->values.size()]; }
  bool holds(std::size_t index) const {
    return mask && mask->values[index % mask->values.size()] > 0.5F;
  }
};

// The shares of a picture that has the map `last`, as a start for `next`. Where the map has changed
// much, a rough run would leave a trail of the old detail. There are none if the two have other
// windows.
std::optional<Image> shares_to_keep(Compute& compute, const CovarianceMap& last,
                                    const CovarianceMap& next);

// Adds noise whose deviation in each window is `gain` times that of the map's detail, which
// is all its bands but the strongest. The channels share one noise, as they do most of their
// detail.
void add_detail_noise(Compute& compute, const CovarianceMap& map, double gain, Random& random,
                      std::span<float> picture);

// For the coarsest scale of a foveated map, which says nothing of the octaves between its bands and
// the width of its windows. Left empty, they make the picture look embossed. A photograph has about
// as much power in each octave, so they get noise like the detail, where a window is wider than it.
void add_coarse_noise(const CovarianceMap& map, Random& random, std::span<float> picture);

}  // namespace lowdim
