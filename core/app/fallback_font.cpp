#include "app/fallback_font.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <cmath>

namespace lowdim::app {
namespace {

// ImGui's size is a line's height. In Inter, the em is this share of that.
constexpr float kEmShare = 0.826F;

// ImGui's loader has no place for data of its own.
DrawLetter draw_letter = nullptr;

bool load_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/,
                ImWchar codepoint, ImFontGlyph* glyph, float* advance) {
  // ImGui asks for this one at once, to see what it can put in place of a missing letter.
  if (codepoint < 0x100 || codepoint == IM_UNICODE_CODEPOINT_INVALID) return false;
  const float density = baked->RasterizerDensity;
  const std::optional letter = draw_letter(codepoint, kEmShare * baked->Size * density);
  if (!letter) return false;
  (advance ? *advance : glyph->AdvanceX) = letter->advance / density;
  if (advance || letter->ink.empty()) return true;

  const ImFontAtlasRectId place = ImFontAtlasPackAddRect(atlas, letter->width, letter->height);
  if (place == ImFontAtlasRectId_Invalid) return false;
  glyph->X0 = static_cast<float>(letter->left) / density;
  glyph->Y0 = static_cast<float>(letter->top) / density + std::round(baked->Ascent);
  glyph->X1 = glyph->X0 + static_cast<float>(letter->width) / density;
  glyph->Y1 = glyph->Y0 + static_cast<float>(letter->height) / density;
  glyph->Visible = 1;
  glyph->PackId = place;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, glyph,
                                     ImFontAtlasPackGetRect(atlas, place), letter->ink.data(),
                                     ImTextureFormat_Alpha8, letter->width);
  return true;
}

}  // namespace

void add_fallback_font(DrawLetter draw) {
  draw_letter = draw;
  static ImFontLoader loader;
  loader.Name = "fallback";
  loader.FontBakedLoadGlyph = load_glyph;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  for (ImFont* face : atlas.Fonts) {
    ImFontConfig config;
    config.MergeMode = true;
    config.DstFont = face;
    config.FontLoader = &loader;
    atlas.AddFont(&config);
  }
}

}  // namespace lowdim::app
