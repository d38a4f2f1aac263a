#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "image/transform.h"

namespace lowdim {

inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// Sees the size that an image will have, from its header alone, and may throw.
using SizeCheck = std::function<void(int width, int height, int channels)>;

// What to keep of an image: ReadOptions, and what a job adds to them.
struct Reading {
  std::optional<Rectangle> crop{};
  bool grey = false;
  std::optional<int> max_size{};
  double memory_limit = kNoLimit;  // in bytes, for what is kept
  SizeCheck check{};
  bool whole_stack = false;  // and not only its first picture
  bool header_only = false;  // ImageBuilder then throws the StoredImage, to stop the decoder

  static Reading of(const ReadOptions& options, double memory_limit = kNoLimit) {
    return {options.crop, options.grey, options.max_size, memory_limit};
  }
};

// Of an image that is in memory already.
Image apply_reading(Image image, const Reading& reading);

// For a job that uses one picture of a stack, and must say which.
void keep_first_picture(Image& image, std::vector<std::string>& notices);
void notice_first_picture(std::size_t frames, std::size_t used_channels,
                          std::size_t unused_channels, std::vector<std::string>& notices);

}  // namespace lowdim
