#pragma once

#include <string_view>
#include <vector>

#include "lowdim/image.h"

// Pictures made of smaller ones, on white. All are grey or colour images with values from 0 to 1.
namespace lowdim {

Image white(int width, int height);
void paste(const Image& part, int left, int top, Image& whole);

// Aligned at the top, and at the left.
Image beside(const std::vector<Image>& parts, int gap = 12);
Image stacked(const std::vector<Image>& parts, int gap = 8);

// In rows of at most `columns`.
Image grid(const std::vector<Image>& parts, int columns, int gap = 12);

Image heading(std::string_view text);
Image caption(std::string_view text);
Image captioned(const Image& picture, std::string_view text);

// Enlarged by a whole number, so that pixels stay true, or scaled down: no longer than `side`.
Image fitted(const Image& picture, int side);

// With a margin, at 8 bits, and ready to be saved.
Image sheet(const Image& content);

}  // namespace lowdim
