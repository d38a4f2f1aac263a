#pragma once

#include <cstddef>
#include <string_view>

#include "lowdim/image/image.h"

namespace lowdim {

struct Rectangle {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

// From "WxH+X+Y".
Rectangle parse_rectangle(std::string_view text);

Image crop(const Image& image, const Rectangle& area);

// Rec. 601 luma of the stored values.
Image to_grey(Image image);

// Averages areas so that neither side exceeds `size`. A smaller image is left alone.
Image shrink_to_fit(Image image, int size);

// Rounds to the levels of `depth`, and returns how many samples lay outside them.
std::size_t quantize(Image& image, Depth depth);

}  // namespace lowdim
