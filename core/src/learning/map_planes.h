#pragma once

#include <vector>

#include "compute/compute.h"
#include "lowdim/image.h"
#include "model/filter_bank.h"

namespace lowdim {

// What a second layer learns from: each plane of each grey image's map, as a texture's first layer
// makes it, and standardized so that all count alike. Of many images, a sample.
std::vector<Image> map_planes(Compute& compute, std::vector<Image> images, const FilterBank& first,
                              int kernel);

}  // namespace lowdim
