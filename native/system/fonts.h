#pragma once

#include <vector>

#include "system/files.h"

namespace lowdim {

// The system's font files that may have this letter, the likeliest first. Some may not exist.
std::vector<Path> fonts_for(char32_t codepoint);

}  // namespace lowdim
