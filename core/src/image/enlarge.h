#pragma once

#include <span>

#include "lowdim/image.h"

namespace lowdim {

// One row of a grey image that is enlarged by whole factors: linear between the centres of its
// pixels, and constant past the outermost. `work` holds a row of the image.
void enlarge_row(const Image& image, int down, int across, int row, std::span<float> result,
                 float* work);

}  // namespace lowdim
