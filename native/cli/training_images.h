#pragma once

#include <span>
#include <vector>

#include "lowdim/jobs/options.h"
#include "system/files.h"

namespace lowdim::cli {

// The luma of the named images, of those in the named folders, or else of the built-in photographs.
// What cannot be used is an error if it was named, and is skipped with a notice if it was found.
std::vector<Image> training_images(std::span<const Path> inputs, Options options);

}  // namespace lowdim::cli
