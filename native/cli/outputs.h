#pragma once

#include "cli/command.h"
#include "io/codecs.h"

// Writing a command's results, so that no input is lost and none passes for more than it is.
namespace lowdim::cli {

// Every file that the command reads, but for a checkpoint.
std::vector<Path> files_read(const Invocation& call);

// Before any work: that all the command's outputs can be written, and that none is an input or
// another output.
void check_output(const Invocation& call, std::string_view required_extension = "");

// The same, for a command that ends in save_image().
ImageFormat check_image_output(const Invocation& call);

// Whether a job's report, or one that holds such reports, says that it was interrupted.
bool is_unfinished(const Json& report);

// Writes the output. One that is unfinished gets a file OUTPUT.unfinished beside it, and never
// replaces a finished one: it then goes to NAME.unfinished.EXT, and the report says so.
void save_result(const Invocation& call, ByteView bytes, Json& report);

// In the output's format, with the settings and the program's version as its text.
void save_image(const Invocation& call, const Image& image, const Json& settings, Json& report);

}  // namespace lowdim::cli
