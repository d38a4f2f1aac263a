#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "views/drawing.h"

// Drawings made of smaller ones.
namespace lowdim {

// Aligned at the top, and at the left.
Drawing beside(const std::vector<Drawing>& parts, int gap = 12);
Drawing stacked(const std::vector<Drawing>& parts, int gap = 8);

// In rows of at most `columns`.
Drawing grid(const std::vector<Drawing>& parts, int columns, int gap = 12);

Drawing heading(std::string_view text);
Drawing caption(std::string_view text);
Drawing captioned(const Drawing& picture, std::string_view text);

// Enlarged by a whole number, so that pixels stay true, or scaled down: no longer than `side`.
Drawing fitted(const Image& picture, int side);

// With a margin, at 8 bits, and ready to be saved. Unless a width is given, a point is a pixel.
Image sheet(const Drawing& content, std::optional<int> width = {});

}  // namespace lowdim
