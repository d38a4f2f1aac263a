#pragma once

#include "app/fallback_font.h"

namespace lowdim::desktop {

// From whichever of the system's fonts has it.
std::optional<app::Letter> system_letter(char32_t codepoint, float em);

}  // namespace lowdim::desktop
