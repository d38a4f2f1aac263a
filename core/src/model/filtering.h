#pragma once

#include <span>

#include "compute/correlator.h"
#include "model/map_layout.h"

namespace lowdim {

// The responses y_i = f_i * x that lie under a layout's windows, and their derivatives. After
// construction, only the first use of each derivative allocates.
class Filtering {
 public:
  Filtering(Compute& compute, const FilterBank& bank, const MapLayout& layout);
  static double bytes(const FilterBank& bank, const MapLayout& layout);

  void set_filters(std::span<const float> taps);
  void set_pixels(std::span<const float> pixels) { border_.extend(pixels, extended_); }

  // Of the pixels and filters as they were last set.
  void filter() { convolution_.apply(extended_, responses_); }
  Planes& responses() { return responses_; }

  // Once an energy's gradient has been stored over the responses. pixel_gradient() uses up the
  // pixels, which must be set again.
  void pixel_gradient(std::span<float> gradient);
  void filter_gradient(std::span<float> gradient);

 private:
  Planes responses_;
  Planes extended_;
  Border border_;
  Correlator convolution_;
  FilterBank flipped_;
};

}  // namespace lowdim
