#include "app/widgets/buttons.h"

#include <algorithm>
#include <cmath>

#include "app/widgets/text.h"

namespace lowdim::app {
namespace {

constexpr float kChipHeight = 30;
constexpr float kChipGap = 5;
constexpr float kRounding = 7;

void draw_icon(Icon icon, ImVec2 c, ImU32 ink) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [c](float x, float y) { return c + ImVec2(x, y); };
  switch (icon) {
    case Icon::kPlay:
      return list.AddTriangleFilled(at(-4.5F, -7), at(7.5F, 0), at(-4.5F, 7), ink);
    case Icon::kPause:
      list.AddRectFilled(at(-6, -7), at(-2, 7), ink, 1);
      return list.AddRectFilled(at(2, -7), at(6, 7), ink, 1);
    case Icon::kAgain:
      list.PathArcTo(c, 6.5F, 0.3F, 5.3F, 24);
      list.PathStroke(ink, 0, 2);
      return list.AddTriangleFilled(at(7.5F, -8.5F), at(7.5F, -1.5F), at(0.5F, -1.5F), ink);
    case Icon::kStep:
      list.AddTriangleFilled(at(-6, -6), at(3, 0), at(-6, 6), ink);
      return list.AddRectFilled(at(4, -6), at(6, 6), ink);
    case Icon::kDice:
      list.AddRect(at(-8, -8), at(8, 8), ink, 3.5F, 0, 1.5F);
      for (const float dot : {-3.5F, 0.0F, 3.5F}) list.AddCircleFilled(at(dot, -dot), 1.5F, ink);
      return;
    case Icon::kTheme:
      list.AddCircle(c, 8, ink, 32, 1.5F);
      list.PathArcTo(c, 7.5F, -IM_PI / 2, IM_PI / 2, 16);
      return list.PathFillConvex(ink);
    case Icon::kClose:
      list.AddLine(at(-5, -5), at(4, 4), ink, 1.6F);
      return list.AddLine(at(-5, 4), at(4, -5), ink, 1.6F);
  }
}

// Returns the colour to write on it with.
ImU32 fill(const Ui& ui, const Target& button, bool strong, float rounding) {
  const Palette& colours = ui.colours;
  const ImU32 colour = strong ? faded(colours.accent, button.hovered ? 0.88F : 1)
                              : (button.hovered ? colours.line : colours.well);
  ImGui::GetWindowDrawList()->AddRectFilled(button.area.Min, button.area.Max, colour, rounding);
  return strong ? colours.on_accent : colours.text;
}

}  // namespace

int Target::key_step(ImGuiKey less, ImGuiKey more) const {
  if (!focused) return 0;
  const ImGuiID id = ImGui::GetFocusID();
  // Owning the keys keeps them from moving the focus.
  for (const ImGuiKey key : {less, more}) ImGui::SetKeyOwner(key, id);
  return (ImGui::IsKeyPressed(more, ImGuiInputFlags_Repeat, id) ? 1 : 0) -
         (ImGui::IsKeyPressed(less, ImGuiInputFlags_Repeat, id) ? 1 : 0);
}

Target target(Ui& ui, const std::string& name, ImVec2 size, Region::Grab grab, float rounding) {
  const bool pressed =
      ImGui::InvisibleButton(name.c_str(), ImMax(size, {1, 1}), ImGuiButtonFlags_EnableNav);
  if (name == ui.wanted_focus) {
    ImGui::SetFocusID(ImGui::GetItemID(), GImGui->CurrentWindow);
    ImGui::SetNavCursorVisibleAfterMove();
    ImGui::ScrollToItem(ImGuiScrollFlags_KeepVisibleEdgeY);
  }
  const Target result{{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
                      pressed,
                      ImGui::IsItemHovered(ImGuiHoveredFlags_NoNavOverride),
                      ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left),
                      ImGui::IsItemFocused()};
  ui.regions.push_back({name, result.area, grab});
  if (result.hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (result.focused) ui.focused = name;
  if (result.focused && ImGui::GetIO().NavVisible) {
    ImGui::GetForegroundDrawList()->AddRect(result.area.Min - ImVec2(3, 3),
                                            result.area.Max + ImVec2(3, 3), ui.colours.accent,
                                            rounding + 3, 0, 2);
  }
  return result;
}

bool icon_button(Ui& ui, const std::string& name, Icon icon, std::string_view help, bool primary) {
  const Target button = target(ui, name, {38, 38}, Region::Grab::kNone, 19);
  draw_icon(icon, button.area.GetCenter(), fill(ui, button, primary, 19));
  tooltip(ui, help);
  return button.pressed;
}

bool wide_button(Ui& ui, const std::string& name, std::string_view label, float width) {
  const Target button = target(ui, name, {width, 36});
  put_text(ui.fonts.strong, fill(ui, button, true, kRounding), button.area.GetCenter(), label,
           {0.5F, 0.5F});
  return button.pressed;
}

bool tab(Ui& ui, const std::string& name, std::string_view label, bool selected, ImVec2 size) {
  const Target button = target(ui, name, size, Region::Grab::kNone, 2);
  const ImRect& area = button.area;
  put_text(ui.fonts.strong, selected || button.hovered ? ui.colours.text : ui.colours.muted,
           area.GetCenter(), label, {0.5F, 0.5F});
  if (selected) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        {area.Min.x + 4, area.Max.y - 3}, {area.Max.x - 4, area.Max.y}, ui.colours.accent, 1.5F);
  }
  return button.pressed;
}

bool disclosure(Ui& ui, const std::string& name, std::string_view label, bool open, float width) {
  const Target button = target(ui, name, {width, kChipHeight});
  const ImU32 ink = button.hovered ? ui.colours.accent : ui.colours.text;
  const ImVec2 c(button.area.Max.x - 8, button.area.GetCenter().y);
  const float rise = open ? -2.5F : 2.5F;
  const ImVec2 chevron[] = {c + ImVec2(-5, -rise), c + ImVec2(0, rise), c + ImVec2(5, -rise)};
  ImGui::GetWindowDrawList()->AddPolyline(chevron, 3, ink, 0, 1.7F);
  put_text(ui.fonts.strong, ink, {button.area.Min.x, c.y}, label);
  return button.pressed;
}

std::optional<std::size_t> chips(Ui& ui, std::span<const Chip> items, float width) {
  const auto natural = [&](std::size_t i) {
    return std::min(std::ceil(text_width(ui.fonts.small, items[i].label)) + 16, width);
  };
  std::optional<std::size_t> pressed;
  for (std::size_t first = 0, end = 0; first < items.size(); first = end) {
    float used = natural(end++);
    while (end < items.size() && used + kChipGap + natural(end) <= width)
      used += kChipGap + natural(end++);
    const float spare = std::floor((width - used) / static_cast<float>(end - first));
    if (first > 0) gap(kChipGap);
    for (std::size_t i = first; i < end; ++i) {
      if (i > first) ImGui::SameLine(0, kChipGap);
      const float own = i + 1 == end ? width - used - spare * static_cast<float>(i - first) : spare;
      const Target button = target(ui, items[i].name, {natural(i) + own, kChipHeight});
      put_text(ui.fonts.small, fill(ui, button, items[i].selected, kRounding),
               button.area.GetCenter(), shortened(ui.fonts.small, items[i].label, width - 16),
               {0.5F, 0.5F});
      if (button.pressed) pressed = i;
    }
  }
  return pressed;
}

bool toggle(Ui& ui, const std::string& name, std::string_view label, bool on, float width) {
  const Target button = target(ui, name, {width, 26});
  const ImVec2 right(button.area.Max.x, button.area.GetCenter().y);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(right - ImVec2(36, 10), right + ImVec2(0, 10),
                     on ? ui.colours.accent : faded(ui.colours.muted, 0.45F), 10);
  list.AddCircleFilled(right - ImVec2(on ? 10 : 26, 0), 7.5F, ui.colours.page, 24);
  put_text(ui.fonts.small, ui.colours.text, {button.area.Min.x, right.y}, label);
  return button.pressed;
}

std::optional<int> slider(Ui& ui, const std::string& name, int stop, int stops, float width) {
  constexpr float kRadius = 8;
  const Target track = target(ui, name, {width, 26}, Region::Grab::kAcross);
  const float left = track.area.Min.x + kRadius;
  const float pitch = (width - 2 * kRadius) / static_cast<float>(stops - 1);
  int wanted = stop + track.key_step(ImGuiKey_LeftArrow, ImGuiKey_RightArrow);
  if (track.held) wanted = static_cast<int>(std::lround((ImGui::GetMousePos().x - left) / pitch));
  wanted = std::clamp(wanted, 0, stops - 1);

  const ImVec2 knob(left + pitch * static_cast<float>(wanted), track.area.GetCenter().y);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({track.area.Min.x, knob.y - 2}, {track.area.Max.x, knob.y + 2},
                     ui.colours.line, 2);
  list.AddRectFilled({track.area.Min.x, knob.y - 2}, {knob.x, knob.y + 2}, ui.colours.accent, 2);
  if (track.hovered || track.held)
    list.AddCircleFilled(knob, kRadius + 4, faded(ui.colours.accent, 0.2F), 32);
  list.AddCircleFilled(knob, kRadius, ui.colours.accent, 32);
  return wanted == stop ? std::nullopt : std::optional(wanted);
}

void tooltip(Ui& ui, std::string_view text) {
  constexpr float kDelay = 0.6F;
  const ImGuiIO& io = ImGui::GetIO();
  const bool by_keyboard = io.NavVisible && ImGui::IsItemFocused();
  const bool by_pointer = !io.NavVisible && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive() &&
                          io.MouseSource == ImGuiMouseSource_Mouse;
  if (!by_keyboard && !by_pointer) return;
  if (by_pointer && GImGui->HoveredIdNotActiveTimer < kDelay) return ui.wake_in(kDelay / 3);

  const Font font = ui.fonts.small;
  const ImVec2 size(text_width(font, text) + 16, 26);
  const float left = std::min(ImGui::GetItemRectMin().x, io.DisplaySize.x - size.x - 14);
  const ImVec2 corner(std::max(left, 4.0F), ImGui::GetItemRectMax().y + 6);
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled(corner, corner + size, ui.colours.text, 5);
  list.AddText(font.face, font.size, corner + ImVec2(8, 5), ui.colours.page, text.data(),
               text.data() + text.size());
}

}  // namespace lowdim::app
