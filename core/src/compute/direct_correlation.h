#pragma once

#include <span>

#include "compute/planes.h"
#include "compute/tiling.h"

// Correlator's sums as they are written, which for small kernels is quicker than transforms.
namespace lowdim {

// The taps reach no further than the next strip, of four lanes at the least.
inline constexpr int kLargestDirectKernel = 5;

void correlate_directly(Compute& compute, const Tiling::Shape& shape, std::span<const float> taps,
                        const Planes& input, Planes& output);

// The adjoint. `weights` is zero past its last column.
void convolve_directly(Compute& compute, const Tiling::Shape& shape, std::span<const float> taps,
                       const Planes& weights, Planes& gradient);

}  // namespace lowdim
