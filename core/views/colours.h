#pragma once

#include <array>
#include <utility>

#include "lowdim/map.h"

// Turning values into what is seen, between 0 and 1.
namespace lowdim {

using Colour = std::array<float, 3>;

// From black at `low` to white at `high`.
Image stretched(Image image, float low, float high);

// The values that are shown as black and as white: 0 and 1 for a picture that lies between them and
// is not dim, and else its own range.
std::pair<float, float> display_range(float least, float greatest);

// Stretched over the display_range() of these values.
Image displayable(const Image& image, float least, float greatest);

// The same, by the range of the image that a map is of.
Image displayable(const Image& image, const Map& map);

// The same, by its own range.
Image displayable(const Image& image);

// Blue at −limit, white at zero, red at +limit.
Image signed_colours(const Image& image, float limit);

// Dark violet at `low`, through red, to pale yellow at `high`.
Image heat_colours(const Image& image, float low, float high);

// The same, in proportion to the logarithm.
Image log_heat_colours(Image image, float low, float high);

}  // namespace lowdim
