#pragma once

#include <optional>

#include "denoise/brightness_curve.h"
#include "denoise/noise_samples.h"
#include "lowdim/denoise.h"

namespace lowdim {

// The noise in a picture, in units of its span: a pixel is (value − least) / (greatest − least).
//
// The basis turns colours into luma and two channels of chroma, whose noise is taken as unrelated.
// Noise that is correlated between pixels is taken as white within each octave, so it is removed
// from the picture at several sizes. White noise is the case that needs only the full size.
struct NoiseModel {
  static constexpr int kScales = 3;

  NoiseKind kind = NoiseKind::kNone;
  ColourBasis basis{};
  ColourBasis inverse{};

  // [scale][channel]: the variance of the white noise to remove, as a power in that octave. With
  // zero a scale is left alone. At a place it is multiplied by `by_brightness` of the luma there.
  std::array<std::array<float, 3>, kScales> variances{};
  BrightnessCurve by_brightness;

  float deviation = 0;                  // of a pixel, over all channels
  std::array<float, 3> when_clipped{};  // each colour's deviation as it was clipped to the range
};

// Measures the noise, unless it is given as white, with this deviation in the image's own units.
// What is to be removed has `strength` times its deviation. The image is not flat.
NoiseModel model_noise(Compute& compute, const Image& image, const ImageStatistics& range,
                       std::optional<double> deviation, double strength);

}  // namespace lowdim
