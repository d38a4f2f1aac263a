#pragma once

#include "lowdim/image.h"
#include "model/map_layout.h"

namespace lowdim {

// The pixels that a foveated map keeps: all that reach into the fovea. Where windows would be
// narrower than a pixel there are none, and those pixels are kept too.
class Fovea {
 public:
  explicit Fovea(const MapLayout& layout);

  // Round the kept pixels. It is empty if the fovea misses the image.
  const Rectangle& area() const { return area_; }

  // The area, and black but for the kept pixels.
  Image cut(const Image& image) const;

  // Stores the kept pixels of a cut() in an image, with `offset` added.
  void paste(const Image& kept, Image& image, float offset = 0) const;

  bool holds(int row, int column) const;

 private:
  Point fixation_;
  double radius_;
  Rectangle area_;
};

}  // namespace lowdim
