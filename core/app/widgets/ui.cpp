#include "app/widgets/ui.h"

#include <implot.h>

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

ImFont* add_font(Weight weight, float size, float density) {
  static constexpr ImWchar kRanges[] = {0x20,   0xff,   0x394,  0x3c3, 0x2013,
                                        0x2026, 0x2192, 0x2212, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.RasterizerDensity = density;
  config.OversampleH = density < 2 ? 2 : 1;
  const ByteView file = font_file(weight);
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<std::uint8_t*>(file.data()),
                                                    static_cast<int>(file.size()), size, &config,
                                                    kRanges);
}

}  // namespace

ImU32 faded(ImU32 colour, float opacity) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

void load_fonts(Ui& ui, float density) {
  ImGui::GetIO().Fonts->Clear();
  ui.density = density;
  ui.fonts = {add_font(Weight::kRegular, 18, density), add_font(Weight::kRegular, 15.5F, density),
              add_font(Weight::kSemiBold, 17, density), add_font(Weight::kSemiBold, 31, density)};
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

  ImPlotStyle& plot = ImPlot::GetStyle();
  plot.PlotPadding = {16, 7};  // for the labels at the ends of the axes
  plot.LabelPadding = {4, 3};
  plot.PlotBorderSize = 0;
  plot.PlotMinSize = {40, 40};
  plot.MajorTickLen = plot.MinorTickLen = {0, 0};
  plot.MinorAlpha = 0.7F;
  plot.LineWeight = 2;
  plot.Colors[ImPlotCol_FrameBg] = ImColor(0U);
  plot.Colors[ImPlotCol_PlotBg] = ImColor(colours.card);
  plot.Colors[ImPlotCol_AxisGrid] = ImColor(colours.line);
  plot.Colors[ImPlotCol_AxisText] = ImColor(colours.muted);
}

}  // namespace lowdim::app
