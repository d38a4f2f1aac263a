#include "views/colours.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "image/transparency.h"
#include "model/covariance_map.h"

namespace lowdim {
namespace {

constexpr Colour kSigned[] = {{0.10F, 0.29F, 0.62F},
                              {0.48F, 0.66F, 0.86F},
                              {0.97F, 0.97F, 0.97F},
                              {0.94F, 0.56F, 0.43F},
                              {0.68F, 0.10F, 0.15F}};
constexpr Colour kHeat[] = {{0.02F, 0.02F, 0.09F},
                            {0.32F, 0.09F, 0.48F},
                            {0.72F, 0.22F, 0.46F},
                            {0.98F, 0.54F, 0.37F},
                            {0.99F, 0.98F, 0.76F}};

// Of the first channel.
Image through_ramp(const Image& unit, std::span<const Colour> stops) {
  Image result(unit.width, unit.height, 3);
  const auto last = static_cast<int>(stops.size()) - 1;
  for (std::size_t i = 0; i < unit.pixels(); ++i) {
    const float position = unit.values[i] * static_cast<float>(last);
    const int stop = std::min(static_cast<int>(position), last - 1);
    for (int channel = 0; channel < 3; ++channel) {
      result.plane(channel)[i] = std::lerp(stops[stop][channel], stops[stop + 1][channel],
                                           position - static_cast<float>(stop));
    }
  }
  return result;
}

}  // namespace

Image stretched(Image image, float low, float high) {
  for (float& value : image.values) {
    value = high > low ? std::clamp((value - low) / (high - low), 0.0F, 1.0F) : 0.5F;
  }
  return image;
}

std::pair<float, float> display_range(float least, float greatest) {
  const bool plain = least >= 0 && greatest <= 1 && greatest >= 0.5F;
  return {std::min(least, 0.0F), plain ? 1 : greatest};
}

Image displayable(const Image& image, float least, float greatest) {
  Image picture(image.width, image.height, image.channels);
  picture.values = image.values;
  picture.metadata = image.metadata.colours();
  if (is_cut_out(image)) picture.alpha = image.alpha;
  const auto [black, white] = display_range(least, greatest);
  picture = stretched(std::move(picture), black, white);
  flatten_on_white(picture);
  return picture;
}

Image displayable(const Image& image, const Map& map) {
  const MapSource& source = map.model().source;
  return displayable(image, source.stored(source.least), source.stored(source.greatest));
}

Image displayable(const Image& image) {
  const ImageStatistics range = statistics(image);
  return displayable(image, range.least, range.greatest);
}

Image signed_colours(const Image& image, float limit) {
  return through_ramp(stretched(image, -limit, limit), kSigned);
}

Image heat_colours(const Image& image, float low, float high) {
  return through_ramp(stretched(image, low, high), kHeat);
}

Image log_heat_colours(Image image, float low, float high) {
  for (float& value : image.values) value = std::log(std::max(value, low));
  return heat_colours(image, std::log(low), std::log(high));
}

}  // namespace lowdim
