#pragma once

#include <functional>
#include <optional>
#include <span>

#include "synthesis/map_loss.h"
#include "synthesis/synthesis_start.h"

namespace lowdim {

// A smaller synthesis whose result improves the whole. Its pixels are in the units of the whole's
// loss. `mask` is the whole's.
struct SynthesisPart {
  CovarianceMap map;
  SynthesisStart start;

  // Changes the picture that the part was taken from, as the part's own has changed.
  std::function<void(const Image& solved, std::span<float> picture)> merge;
};

// The mean of the channels, whose map is a sum of the colour map's entries. A step on it costs a
// sixth, and it has the phase of nearly all of a photograph's detail. With two layers the sum is
// only near the luma's map, the more so the greyer the picture.
SynthesisPart luma_part(const CovarianceMap& map, std::span<const float> picture,
                        const std::optional<Image>& mask);

// The picture halved, with the map's scales from the second on. It starts with `noise` times its
// own finest detail added. A step on it costs a quarter.
SynthesisPart coarse_part(Compute& compute, const CovarianceMap& map,
                          std::span<const float> picture, const std::optional<Image>& mask,
                          double noise, Random random);

// The rows and columns of the picture that cross a patch which is far from matched, if it has any.
std::optional<SynthesisPart> stuck_part(Compute& compute, MapLoss& loss,
                                        std::span<const float> picture,
                                        const std::optional<Image>& mask);

}  // namespace lowdim
