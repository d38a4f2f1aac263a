#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "compute/compute.h"
#include "denoise/earlier_steps.h"
#include "denoise/padded_planes.h"
#include "image/reading.h"
#include "lowdim/file.h"

namespace lowdim {

// What a JPEG file really says of its image: an interval for each DCT coefficient.
// Planes hold its components at full size, in 8-bit levels about zero, out to whole blocks.
class JpegCoefficients {
 public:
  explicit JpegCoefficients(ByteView bytes);

  int components() const { return static_cast<int>(components_.size()); }
  int padded_width() const { return padded_width_; }
  int padded_height() const { return padded_height_; }
  double mean_step(int component) const;
  bool is_chroma(int component) const {
    return luma_and_chroma_ && (component == 1 || component == 2);
  }

  // What the usual decoder gives, into a plane of zeros that is in units of `unit` levels.
  void decode(Compute& compute, int component, float unit, PaddedPlanes& planes) const {
    constrain(compute, component, unit, std::numeric_limits<float>::infinity(), planes);
  }

  // Weighs each coefficient of an estimate, whose error has the given deviation, against the
  // file's, whose error is uniform over a step. It then lies well within that step.
  void constrain(Compute& compute, int index, float unit, float error, PaddedPlanes& planes) const;

  // Upright and in RGB or grey, with the reading applied. `units` are as above.
  Image to_image(const PaddedPlanes& planes, std::span<const float> units,
                 const Reading& reading) const;

  struct Component {
    int across;  // pixels to a sample
    int down;
    int block_columns;
    int block_rows;
    JpegSteps steps;
    JpegSteps widths;  // of the intervals: the steps, unless an earlier saving had larger ones
    std::vector<std::int16_t> levels;  // [block][frequency]
  };

 private:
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
