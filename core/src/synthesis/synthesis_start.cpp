#include "synthesis/synthesis_start.h"

#include <cmath>

#include "lowdim/error.h"

namespace lowdim {
namespace {

void check_fits(std::string_view name, const Image& image, const MapSource& source) {
  if (image.width != source.width || image.height != source.height) {
    throw Error("the {} has {}x{} pixels, and the map is of {}x{}", name, image.width, image.height,
                source.width, source.height);
  }
  if (image.channels > source.channels) {
    throw Error("the {} is in colour, and the map is of a grey image", name);
  }
}

}  // namespace

void SynthesisStart::check(const MapSource& source) const {
  if (mask) check_fits("mask", *mask, source);
  if (!image) return;
  check_fits("start", *image, source);
  // Further out its map would overflow, and it must be at another scale.
  const double reach = 1e4 * std::max({-source.least, source.greatest, 1e-4F});
  if (const ImageStatistics range = statistics(*image);
      !std::isfinite(range.deviation) || range.least < -reach || range.greatest > reach) {
    throw Error("the start's values run from {:g} to {:g}, and the map's image from {:g} to {:g}",
                range.least, range.greatest, source.least, source.greatest);
  }
}

}  // namespace lowdim
