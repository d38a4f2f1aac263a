#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compute/compute.h"
#include "denoise/earlier_steps.h"
#include "denoise/padded_planes.h"
#include "image/reading.h"
#include "lowdim/file.h"

namespace lowdim {

// What a JPEG file really says of its image: an interval for each DCT coefficient.
// Planes hold its components at full size, about zero, out to whole blocks. Each is in its own
// unit, the deviation of white noise that does about as much harm as its rounding.
class JpegCoefficients {
 public:
  explicit JpegCoefficients(ByteView bytes);

  int components() const { return static_cast<int>(components_.size()); }
  int padded_width() const { return padded_width_; }
  int padded_height() const { return padded_height_; }
  bool is_chroma(int component) const {
    return luma_and_chroma_ && (component == 1 || component == 2);
  }

  // What the usual decoder gives.
  PaddedPlanes decode(Compute& compute) const;

  // What is known of an estimate.
  struct Doubt {
    float error;                 // its deviation
    float lost_detail_gain = 1;  // makes up for the shrinkage of what the file rounded to zero
  };

  // Weighs each coefficient of one component's estimate against the file's, whose error is uniform
  // over an interval. It then lies within that interval.
  void constrain(Compute& compute, int index, Doubt doubt, PaddedPlanes& planes) const;

  // The original's colours lay between black and white, which rounding did not respect.
  void keep_in_gamut(Compute& compute, PaddedPlanes& planes) const;

  // Upright and in RGB or grey, with the reading applied.
  Image to_image(const PaddedPlanes& planes, const Reading& reading) const;

  struct Component {
    int across;  // pixels to a sample
    int down;
    int block_columns;
    int block_rows;
    JpegSteps steps;
    JpegSteps widths;  // of the intervals: the steps, unless an earlier saving had larger ones
    std::vector<std::int16_t> levels;  // [block][frequency]
    float unit = 1;                    // in 8-bit levels
  };

 private:
  using Pixel = std::array<float, 4>;
  Pixel colours_at(const PaddedPlanes& planes, int y, int x) const;

  int width_;
  int height_;
  int padded_width_ = 16;
  int padded_height_ = 16;
  int orientation_;
  bool luma_and_chroma_;
  bool skipped_bytes_;
  Metadata metadata_;
  std::vector<Component> components_;
};

}  // namespace lowdim
