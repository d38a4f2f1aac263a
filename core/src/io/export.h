#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/codecs.h"

// From a result to the image that a file will hold, so that nothing is lost in silence.
namespace lowdim {

// The depth to round to: the one asked for, else the source's as nearly as the format allows, and
// none if no file is meant. Refuses one that the format lacks, or that cannot hold values from
// `least` to `greatest`, of which `slack` at either end may be clipped.
std::optional<Depth> output_depth(const OutputOptions& output, Depth source, float least,
                                  float greatest, double slack = 0);

bool holds_stacks(const OutputOptions& output);

// Adds a notice if samples had to be clipped.
void round_for_output(Image& image, std::optional<Depth> depth, std::vector<std::string>& notices);

// Also leaves out what the format has no place for, with a notice.
void fit_for_output(Image& image, const OutputOptions& output, std::optional<Depth> depth,
                    std::vector<std::string>& notices);

}  // namespace lowdim
