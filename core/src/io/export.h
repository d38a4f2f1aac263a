#pragma once

#include <optional>
#include <string>

#include "io/codecs.h"

// From a result to the image that a file will hold, so that nothing is clipped in silence.
namespace lowdim {

// The depth to write at: the one asked for, else the source's as nearly as the format allows.
// Refuses one that the format lacks, or that cannot hold values from `least` to `greatest`.
Depth output_depth(ImageFormat format, std::optional<Depth> wanted, Depth source, float least,
                   float greatest);

// Rounds to `depth`, and returns a notice if samples had to be clipped.
std::optional<std::string> round_for_output(Image& image, Depth depth);

}  // namespace lowdim
