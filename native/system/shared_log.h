#pragma once

#include <functional>
#include <string>

#include "system/files.h"

// A file of lines that many processes add to, as the tasks of a cluster's array do.
namespace lowdim {

// A whole line or none. `line` has no line break.
void append_line(const Path& path, std::string_view line);

// Replaces the text by edit(text), with the other processes held off. Where the file system has no
// locks, it does nothing.
void rewrite_lines(const Path& path, const std::function<std::string(std::string_view)>& edit);

}  // namespace lowdim
