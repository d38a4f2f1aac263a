#pragma once

#include <string_view>

#include "lowdim/file.h"
#include "lowdim/image.h"

namespace lowdim {

enum class Weight { kRegular, kSemiBold };

// The built-in OpenType font. It has Latin-1, some dashes and arrows, and Δ λ μ σ.
ByteView font_file(Weight weight);

// How much ink each pixel of one line of UTF-8 text has. `height` is that of the line.
Image lettering(std::string_view text, int height, Weight weight = Weight::kRegular);

}  // namespace lowdim
