#pragma once

#include <algorithm>

#include "compute/floats.h"

namespace lowdim {

// Pictures stored row by row, with room after each row for vectors that run past its end.
class PaddedPlanes {
 public:
  PaddedPlanes() = default;
  PaddedPlanes(int channels, int height, int width)
      : channels_(channels),
        height_(height),
        width_(width),
        pitch_(static_cast<std::ptrdiff_t>(odd_pitch(std::max(width, 64) + kMaxLanes))),
        values_(pitch_ * height * channels) {}

  int channels() const { return channels_; }
  int height() const { return height_; }
  int width() const { return width_; }
  std::ptrdiff_t pitch() const { return pitch_; }

  float* row(int channel, int index) {
    return &values_[(channel * std::ptrdiff_t{height_} + index) * pitch_];
  }
  const float* row(int channel, int index) const {
    return &values_[(channel * std::ptrdiff_t{height_} + index) * pitch_];
  }

  void clear() { std::ranges::fill(values_, 0.0F); }

 private:
  int channels_ = 0;
  int height_ = 0;
  int width_ = 0;
  std::ptrdiff_t pitch_ = 0;
  Floats values_;
};

}  // namespace lowdim
