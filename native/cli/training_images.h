#pragma once

#include <span>

#include "jobs/options.h"
#include "learning/training_set.h"
#include "system/files.h"

namespace lowdim::cli {

struct TrainingImages {
  TrainingSet set;
  int skipped = 0;
};

// The named images, those in and under the named folders, or else the built-in photographs, read
// one at a time. What cannot be used is an error if it was named, and is skipped with a notice if
// it was found.
TrainingImages training_images(std::span<const Path> inputs, Options options);

}  // namespace lowdim::cli
