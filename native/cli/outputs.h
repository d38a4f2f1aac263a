#pragma once

#include "cli/command.h"

// A command's files, so that no input is lost and no result passes for more than it is.
namespace lowdim::cli {

// Every file that the command reads, but for a checkpoint.
std::vector<Path> files_read(const Invocation& call);

// The options, with the files that they name opened.
protocol::Arguments open_options(const Invocation& call);

// Before any work: that all the command's outputs can be written, and that none is an input or
// another output.
void check_outputs(const Invocation& call, std::string_view required_extension = "");

// Whether a job's report, or one that holds such reports, says that it was interrupted.
bool is_unfinished(const Json& report);

// Writes the output. One that is unfinished gets a file OUTPUT.unfinished beside it, and never
// replaces a finished one: it then goes to NAME.unfinished.EXT, which the report gives as `output`.
void save_result(const Invocation& call, ByteView bytes, Json& report);

// Renames a file to NAME.changed.EXT, or another such name that is free, and returns that.
Path set_aside(const Path& path);

}  // namespace lowdim::cli
