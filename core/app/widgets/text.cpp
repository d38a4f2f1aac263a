#include "app/widgets/text.h"

#include <cmath>

namespace lowdim::app {
namespace {

float line_height(Font font) { return std::round(font.size * (font.size > 24 ? 1.02F : 1.2F)); }

std::vector<std::string_view> wrapped(Font font, std::string_view text, float width) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const char* end =
        font.face->CalcWordWrapPosition(font.size, text.data(), text.data() + text.size(), width);
    lines.push_back(text.substr(0, std::max<std::size_t>(end - text.data(), 1)));
    text.remove_prefix(std::min(text.find_first_not_of(' ', lines.back().size()), text.size()));
  }
  return lines;
}

}  // namespace

float text_width(Font font, std::string_view text) {
  if (text.empty()) return 0;
  return font.face->CalcTextSizeA(font.size, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

void put_text(Font font, ImU32 colour, ImVec2 at, std::string_view text, ImVec2 anchor) {
  if (text.empty()) return;
  const ImVec2 corner = at - anchor * ImVec2(text_width(font, text), font.size);
  ImGui::GetWindowDrawList()->AddText(font.face, font.size, corner + ImVec2(0.5F, 0.5F), colour,
                                      text.data(), text.data() + text.size());
}

std::string shortened(Font font, std::string_view text, float width) {
  if (text_width(font, text) <= width + 0.5F) return std::string(text);
  const char* end = nullptr;
  font.face->CalcTextSizeA(font.size, width - text_width(font, "…"), 0, text.data(),
                           text.data() + text.size(), &end);
  return std::string(text.substr(0, end - text.data())) + "…";
}

float paragraph_height(Font font, std::string_view text, float width) {
  return line_height(font) * static_cast<float>(wrapped(font, text, width).size());
}

void put_paragraph(Font font, ImU32 colour, ImVec2 at, std::string_view text, float width) {
  for (const std::string_view line : wrapped(font, text, width)) {
    put_text(font, colour, {at.x, at.y + line_height(font) / 2}, line);
    at.y += line_height(font);
  }
}

void paragraph(Font font, ImU32 colour, std::string_view text, float width) {
  put_paragraph(font, colour, place(width, paragraph_height(font, text, width)).Min, text, width);
}

void panel_title(const Ui& ui, std::string_view title, float width, std::string_view value) {
  const ImRect area = place(width, 26);
  const float middle = area.Min.y + 10;
  const float room = width - text_width(ui.fonts.small, value) - (value.empty() ? 0.0F : 6.0F);
  put_text(ui.fonts.strong, ui.colours.text, {area.Min.x, middle},
           shortened(ui.fonts.strong, title, room));
  put_text(ui.fonts.small, ui.colours.accent, {area.Max.x, middle}, value, {1, 0.5F});
}

void caption(const Ui& ui, std::string_view text, float width) {
  if (text.empty()) return;
  gap(5);
  paragraph(ui.fonts.small, ui.colours.muted, text, width);
}

int even_columns(int count, int most) {
  const int rows = (count + most - 1) / most;
  return (count + rows - 1) / rows;
}

void gap(float height) { ImGui::Dummy({0, height}); }

ImRect place(float width, float height) {
  ImGui::Dummy({width, height});
  return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

}  // namespace lowdim::app
