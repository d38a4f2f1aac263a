#pragma once

#include <cstddef>
#include <string_view>

#include "lowdim/image.h"

namespace lowdim {

struct Rectangle {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

struct Size {
  int width = 0;
  int height = 0;
};

// From "WxH", or one number for a square, of at least 8 × 8.
Size parse_size(std::string_view text);

// From "WxH+X+Y".
Rectangle parse_rectangle(std::string_view text);

void check_crop(const Rectangle& area, int width, int height);
Image crop(const Image& image, const Rectangle& area);

// Rec. 601 luma of the stored values.
void luma(std::span<const float> red, std::span<const float> green, std::span<const float> blue,
          std::span<float> to);
Image to_grey(Image image);

// Averages areas so that neither side exceeds `size`. A smaller image is left alone.
Image shrink_to_fit(Image image, int size);

// Rounds to the levels of `depth`, and returns how many samples lay outside them.
std::size_t quantize(Image& image, Depth depth);

}  // namespace lowdim
