#pragma once

#include <span>
#include <vector>

#include "compute/random.h"
#include "compute/square_fft.h"
#include "lowdim/image.h"

namespace lowdim {

// Refuses an image that is too small to learn filters of this size from.
void check_training_image(const Image& image, int kernel);

// The grey images of a TrainingSet, with zero mean and unit variance over all of them. Each image
// counts equally, whatever its size.
class Ensemble {
 public:
  Ensemble(Compute& compute, std::vector<Image> images, int kernel);

  std::span<const Image> images() const { return images_; }

  // Of the shortest image and of the narrowest.
  int least_height() const;
  int least_width() const;

  // Fills `pixels` with crops from random places, spread evenly over the images.
  void draw_crops(Random& random, int width, int height, std::span<float> pixels) const;

  // Welch's estimate, with a Hann taper, at the bins of a SquareFft on `grid`. White noise gives
  // one at every bin.
  std::vector<float> power_spectrum(Compute& compute, int grid) const;

 private:
  std::vector<Image> images_;
};

}  // namespace lowdim
