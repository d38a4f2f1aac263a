#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "image/transform.h"

namespace lowdim {

inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// Sees the size that an image will have, from its header alone, and may throw.
using SizeCheck = std::function<void(int width, int height, int channels)>;

// What to keep of an image, in this order. The crop is of the upright image.
struct Reading {
  std::optional<Rectangle> crop{};
  bool grey = false;
  std::optional<int> max_size{};
  double memory_limit = kNoLimit;  // in bytes, for what is kept
  SizeCheck check{};
};

struct DecodedImage {
  Image image;
  std::vector<std::string> notices{};  // what the user should know of how it was read
  int full_width = 0;                  // upright, before cropping and scaling
  int full_height = 0;
};

// Of an image that is in memory already.
Image apply_reading(const Image& image, const Reading& reading);

}  // namespace lowdim
