#pragma once

#include <array>

#include "lowdim/map.h"

// Turning values into what is seen, between 0 and 1.
namespace lowdim {

using Colour = std::array<float, 3>;

// From black at `low` to white at `high`.
Image stretched(Image image, float low, float high);

// Unchanged if its values lie in 0 to 1 and it is not dim, else stretched over them.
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
