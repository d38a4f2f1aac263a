#include "desktop/system_letter.h"

#include <map>

#include "system/fonts.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

namespace lowdim::desktop {
namespace {

std::optional<app::Letter> letter_in(const File& file, char32_t codepoint, float em) {
  const std::uint8_t* bytes = file.bytes().data();
  stbtt_fontinfo font;
  const int first = file.bytes().empty() ? -1 : stbtt_GetFontOffsetForIndex(bytes, 0);
  if (first < 0 || stbtt_InitFont(&font, bytes, first) == 0) return std::nullopt;
  const int glyph = stbtt_FindGlyphIndex(&font, static_cast<int>(codepoint));
  if (glyph == 0) return std::nullopt;

  const float scale = stbtt_ScaleForMappingEmToPixels(&font, em);
  app::Letter letter;
  int advance = 0;
  stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
  letter.advance = scale * static_cast<float>(advance);
  unsigned char* ink = stbtt_GetGlyphBitmap(&font, scale, scale, glyph, &letter.width,
                                            &letter.height, &letter.left, &letter.top);
  if (ink)
    letter.ink.assign_range(std::span(ink, static_cast<std::size_t>(letter.width) * letter.height));
  stbtt_FreeBitmap(ink, nullptr);
  return letter;
}

}  // namespace

std::optional<app::Letter> system_letter(char32_t codepoint, float em) {
  // Asking the system is slow, and a name's letters are mostly of one script.
  static std::map<Path, File> opened;
  for (const auto& [path, file] : opened) {
    if (std::optional letter = letter_in(file, codepoint, em)) return letter;
  }
  for (const Path& path : fonts_for(codepoint)) {
    if (opened.contains(path) || !is_there(path)) continue;
    const File& file = opened.emplace(path, open_file(path)).first->second;
    if (std::optional letter = letter_in(file, codepoint, em)) return letter;
  }
  return std::nullopt;
}

}  // namespace lowdim::desktop
