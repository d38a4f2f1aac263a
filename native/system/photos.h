#pragma once

#include <string_view>
#include <vector>

#include "system/files.h"

namespace lowdim {

// Those of assets/photos, which the native programs hold.
std::vector<File> builtin_photos();

// By a name such as "astronaut".
File builtin_photo(std::string_view name);

// The file, or else the built-in photograph of that name.
File open_input(const Path& path);

}  // namespace lowdim
