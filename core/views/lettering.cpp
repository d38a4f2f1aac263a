#include "views/lettering.h"

#include <bit>
#include <cmath>
#include <string>

#include "io/embedded.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

namespace lowdim {

std::span<const EmbeddedFile> embedded_fonts();

namespace {

// The labels are our own, and so well formed.
std::u32string code_points(std::string_view utf8) {
  std::u32string points;
  for (const unsigned char byte : utf8) {
    const unsigned ones = std::countl_one(byte);
    if (ones != 1) points.push_back(0);
    points.back() = points.back() << 6U | (byte & (0x7fU >> ones));
  }
  return points;
}

}  // namespace

ByteView font_file(Weight weight) {
  return find_embedded(embedded_fonts(),
                       weight == Weight::kRegular ? "Inter-Regular.otf" : "Inter-SemiBold.otf");
}

Image lettering(std::string_view text, int height, Weight weight) {
  stbtt_fontinfo font;
  stbtt_InitFont(&font, font_file(weight).data(), 0);
  const float scale = stbtt_ScaleForPixelHeight(&font, static_cast<float>(height));
  int ascent = 0;
  stbtt_GetFontVMetrics(&font, &ascent, nullptr, nullptr);
  const auto baseline = static_cast<int>(std::lround(scale * static_cast<float>(ascent)));

  const std::u32string points = code_points(text);
  std::vector<float> pens{1};
  for (const char32_t point : points) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font, static_cast<int>(point), &advance, nullptr);
    pens.push_back(pens.back() + scale * static_cast<float>(advance));
  }
  Image ink(static_cast<int>(pens.back()) + 2, height);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int pen = static_cast<int>(pens[i]);
    int width = 0;
    int rows = 0;
    int left = 0;
    int top = 0;
    unsigned char* glyph =
        stbtt_GetCodepointBitmapSubpixel(&font, scale, scale, pens[i] - static_cast<float>(pen), 0,
                                         static_cast<int>(points[i]), &width, &rows, &left, &top);
    for (int at = 0; at < width * rows; ++at) {
      const int y = baseline + top + at / width;
      const int x = pen + left + at % width;
      if (y >= 0 && y < ink.height && x >= 0 && x < ink.width) {
        ink.at(y, x) = std::min(1.0F, ink.at(y, x) + static_cast<float>(glyph[at]) / 255);
      }
    }
    stbtt_FreeBitmap(glyph, nullptr);
  }
  return ink;
}

}  // namespace lowdim
