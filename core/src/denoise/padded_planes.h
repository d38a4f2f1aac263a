#pragma once

#include <algorithm>
#include <span>

#include "compute/compute.h"
#include "lowdim/image.h"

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

  // With its padding.
  std::span<float> plane(int channel) {
    return {row(channel, 0), row(channel, 0) + height_ * pitch_};
  }

 private:
  int channels_ = 0;
  int height_ = 0;
  int width_ = 0;
  std::ptrdiff_t pitch_ = 0;
  Floats values_;
};

// Adds a grey image, enlarged by whole factors, to one channel.
void add_enlarged(Compute& compute, const Image& image, int down, int across, int channel,
                  PaddedPlanes& planes);

// Means of 2 × 2 pixels. An odd side repeats its last pixel.
PaddedPlanes halved(const PaddedPlanes& planes);

// Changes one channel smoothly, so that its half becomes about that of `half`.
void replace_coarse_part(Compute& compute, const PaddedPlanes& half, int channel,
                         PaddedPlanes& planes);

}  // namespace lowdim
