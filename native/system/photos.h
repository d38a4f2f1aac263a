#pragma once

#include <string_view>
#include <vector>

#include "lowdim/file.h"

namespace lowdim {

// Those of assets/photos, which the native programs hold.
std::vector<File> builtin_photos();

// By a name such as "astronaut".
File builtin_photo(std::string_view name);

}  // namespace lowdim
