#pragma once

#include "compute/random.h"
#include "lowdim/image.h"

// The noises that the paper holds photographs against. None is clipped.
namespace lowdim {

// The amplitude spectrum of `image` with the phases of white noise (Figure 3, centre). Channels
// share their change of phase, so colours stay as correlated as they were.
Image matched_noise(const Image& image, Random& random);

// The same on the image's own periodic grid, which keeps every amplitude exactly. It is slow where
// a side has a large prime factor.
Image with_random_phases(Image image, Random& random);

// `image` plus Gaussian white noise whose root mean square is `deviation`.
Image with_white_noise(Image image, double deviation, Random& random);

// `original` plus white noise, as far from it as `other` is (Figure 6, bottom row).
Image noise_of_equal_error(const Image& original, const Image& other, Random& random);

// image − other
Image difference(Image image, const Image& other);

}  // namespace lowdim
