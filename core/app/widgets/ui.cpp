#include "app/widgets/ui.h"

#include "views/lettering.h"

namespace lowdim::app {
namespace {

constexpr ImU32 rgb(unsigned hex) {
  return IM_COL32(hex >> 16U, (hex >> 8U) & 255U, hex & 255U, 255);
}

// web/pages/style.css has the same colours.
constexpr Palette kLight{rgb(0xffffff), rgb(0xf6f7f9), rgb(0xe9ebef), rgb(0xd9dce3), rgb(0x1b1f27),
                         rgb(0x596170), rgb(0x2457d6), rgb(0xffffff), rgb(0xd9600b), rgb(0xb3261e)};
constexpr Palette kDark{rgb(0x14161b), rgb(0x1d2027), rgb(0x2b2f39), rgb(0x363b47), rgb(0xe9ebf0),
                        rgb(0xa3aab8), rgb(0x7da6ff), rgb(0x10131a), rgb(0xffa94d), rgb(0xff8f87)};

ImFont* add_face(Weight weight) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  const ByteView file = font_file(weight);
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<std::uint8_t*>(file.data()),
                                                    static_cast<int>(file.size()), 0, &config);
}

}  // namespace

ImU32 faded(ImU32 colour, float opacity) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

Fonts load_fonts() {
  ImFont* regular = add_face(Weight::kRegular);
  ImFont* semibold = add_face(Weight::kSemiBold);
  return {.body = {regular, 18},
          .small = {regular, 15},
          .strong = {semibold, 17},
          .title = {semibold, 31}};
}

// ImGui passes the density only to a face that is pushed, and we draw with ours directly.
void set_density(Ui& ui, float density) {
  ui.density = density;
  for (ImFont* face : ImGui::GetIO().Fonts->Fonts) face->CurrentRasterizerDensity = density;
}

void set_theme(Ui& ui, bool dark) {
  const Palette& colours = ui.colours = dark ? kDark : kLight;
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = style.ItemSpacing = {0, 0};
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.ScrollbarRounding = 5;
  style.Colors[ImGuiCol_ScrollbarBg] = ImColor(colours.page);
  style.Colors[ImGuiCol_Text] = ImColor(colours.muted);
  style.Colors[ImGuiCol_ScrollbarGrab] = ImColor(colours.line);
  style.Colors[ImGuiCol_ScrollbarGrabHovered] = ImColor(colours.muted);
  style.Colors[ImGuiCol_ScrollbarGrabActive] = ImColor(colours.muted);
}

}  // namespace lowdim::app
