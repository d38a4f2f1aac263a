#pragma once

#include <complex>
#include <vector>

#include "lowdim/image.h"

namespace lowdim {

// Row by row.
using ComplexGrid = std::vector<std::complex<float>>;

// Neither direction is normalized. It is slow where a side has a large prime factor.
ComplexGrid fourier_transform(const ComplexGrid& grid, Size size, bool inverse);

}  // namespace lowdim
