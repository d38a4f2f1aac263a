#pragma once

#include <span>

#include "lowdim/image.h"

// Small filters on one channel of a picture that repeats.
namespace lowdim {

// to(t) += gain · from(t + (x, y))
void add_shifted(std::span<const float> from, Size size, int x, int y, float gain,
                 std::span<float> to);

// to += 4 from − the four neighbours. It is its own adjoint.
void add_laplacian(std::span<const float> from, Size size, std::span<float> to);

// In place, by the taps (1, 2, 1) / 4 along each axis.
void blur(std::span<float> pixels, Size size);

}  // namespace lowdim
