#pragma once

#include <optional>

#include "lowdim/file.h"

namespace lowdim::app {

// In pixels of the screen, from the pen on the baseline.
struct Letter {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
  float advance = 0;
  Bytes ink{};  // row by row
};

using DrawLetter = std::optional<Letter> (*)(char32_t codepoint, float em);

// Has the shell draw the letters that our own fonts lack, so that a file's name can be read in any
// script. They are drawn one by one, and so are not joined or reordered. It needs a Window.
void add_fallback_font(DrawLetter draw);

}  // namespace lowdim::app
