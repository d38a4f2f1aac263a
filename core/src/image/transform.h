#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "lowdim/image.h"

namespace lowdim {

void check_image_size(std::int64_t width, std::int64_t height);
void check_channels(int channels);

// Refuses an image from outside whose sizes do not agree, or that is not finite.
void check_image(const Image& image);

// "NaN", "infinity" or "-infinity".
std::string_view name_of_non_finite(float value);

// Calls visit(picture) on the image, and on each other frame and channel of its stack.
template <class Picture, class Visit>
void for_each_picture(Picture& image, const Visit& visit) {
  visit(image);
  for (auto& channel : image.more_channels) for_each_picture(channel, visit);
  for (auto& frame : image.more_frames) for_each_picture(frame, visit);
}

// The least and the greatest value of all those that have its depth.
std::pair<float, float> range_of(const Image& image);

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
