#pragma once

#include "cli/command.h"
#include "lowdim/model/covariance_map.h"

// Reading what a command names, with errors and notices that name the file.
namespace lowdim::cli {

// With the reading options applied.
Image decode_input_image(const Path& path, ByteView bytes, const Options& options);
Image read_image(const Path& path, const Options& options);

FilterBank read_bank(const Options& options);

// Checks the output against every file that the command reads.
void check_output(const Invocation& call, std::string_view required_extension = "");

}  // namespace lowdim::cli
