#pragma once

#include <span>
#include <vector>

#include "compute/random.h"
#include "lowdim/image.h"

namespace lowdim {

// The long-range order of a texture, which small filters do not see: the sharp peaks of its power
// spectrum, and the rest of it. A sample that starts with them keeps its lattice and its lines.
struct TextureSpectrum {
  // amplitude · cos(2π frequency · place + phase), in pixels of the finest scale.
  struct Wave {
    Point frequency;
    float amplitude;
    float phase;
  };

  std::vector<Wave> waves;  // strongest first
  Image power;              // of the rest, as the transform orders it. Its mean is the variance.
  int scale = 0;            // that it was measured at
};

// Of one channel without a mean, at the given scale.
TextureSpectrum measure_spectrum(std::span<const float> pixels, Size size, int scale);

// The waves, moved to a random place and stretched just enough to repeat with a sample of this
// size.
std::vector<TextureSpectrum::Wave> fit_waves(const TextureSpectrum& spectrum, Size sample,
                                             Random& random);

// A scale of a sample, and the band of frequencies that is new there, in cycles to its pixel.
struct NewBand {
  Size sample;  // at the finest scale
  Size size;
  int scale;
  double lowest;
  double highest;
};

void add_waves(std::span<const TextureSpectrum::Wave> waves, const NewBand& band,
               std::span<float> pixels);

// Periodic noise with the rest of the spectrum.
void add_spectral_noise(const TextureSpectrum& spectrum, const NewBand& band, Random& random,
                        std::span<float> pixels);

}  // namespace lowdim
