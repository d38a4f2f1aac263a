#include "bindings/browser_font.h"

#include <emscripten/val.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <cmath>
#include <vector>

#include "lowdim/format.h"

namespace lowdim::web {
namespace {

using emscripten::val;

// ImGui's size is a line's height, and CSS's is the em, which in Inter is this share of that.
constexpr float kEmShare = 0.826F;

bool load_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/,
                ImWchar codepoint, ImFontGlyph* glyph, float* advance) {
  if (codepoint < 0x100) return false;
  const float density = baked->RasterizerDensity;
  const auto side = static_cast<int>(std::ceil(2 * baked->Size * density));
  val context = val::global("OffscreenCanvas").new_(side, side).call<val>("getContext", val("2d"));
  context.set("font", formatted("{}px system-ui, sans-serif", kEmShare * baked->Size * density));
  const val letter = val::global("String").call<val>("fromCodePoint", static_cast<int>(codepoint));
  const float width = context.call<val>("measureText", letter)["width"].as<float>() / density;
  if (advance) {
    *advance = width;
    return true;
  }

  // The pen starts a quarter of the way across, and the baseline is two thirds of the way down.
  const ImVec2 pen = ImFloor(ImVec2(0.25F, 0.67F) * static_cast<float>(side));
  context.call<void>("fillText", letter, pen.x, pen.y);
  std::vector<unsigned char> pixels(std::size_t{4} * side * side);
  val(emscripten::typed_memory_view(pixels.size(), pixels.data()))
      .call<void>("set", context.call<val>("getImageData", 0, 0, side, side)["data"]);
  for (std::size_t i = 0; i < pixels.size() / 4; ++i) pixels[i] = pixels[4 * i + 3];

  const ImFontAtlasRectId place = ImFontAtlasPackAddRect(atlas, side, side);
  if (place == ImFontAtlasRectId_Invalid) return false;
  glyph->Codepoint = codepoint;
  glyph->AdvanceX = width;
  glyph->X0 = -pen.x / density;
  glyph->Y0 = std::round(baked->Ascent) - pen.y / density;
  glyph->X1 = glyph->X0 + static_cast<float>(side) / density;
  glyph->Y1 = glyph->Y0 + static_cast<float>(side) / density;
  glyph->Visible = 1;
  glyph->PackId = place;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, glyph,
                                     ImFontAtlasPackGetRect(atlas, place), pixels.data(),
                                     ImTextureFormat_Alpha8, side);
  return true;
}

}  // namespace

void add_browser_font() {
  static ImFontLoader loader;
  loader.Name = "browser";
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

}  // namespace lowdim::web
