#include "app/widgets/image_view.h"

#include <algorithm>
#include <cmath>

#include "app/widgets/buttons.h"
#include "app/widgets/text.h"

namespace lowdim::app {
namespace {

constexpr double kFlickerSeconds = 0.6;
constexpr float kRoomForTitle = 230;
constexpr ImU32 kMarker = IM_COL32(255, 196, 61, 255);
constexpr ImU32 kShade = IM_COL32(0, 0, 0, 170);

ImVec2 image_size(const Shown& shown) {
  return {static_cast<float>(shown.number("width", 3)),
          static_cast<float>(shown.number("height", 2))};
}

ImVec2 shares(const Settings& settings, std::string_view x, std::string_view y) {
  return ImVec2(static_cast<float>(settings.number(x)), static_cast<float>(settings.number(y))) /
         100;
}

void set_shares(Settings& settings, std::string_view x, std::string_view y, ImVec2 value) {
  settings.set_number(x, 100 * value.x);
  settings.set_number(y, 100 * value.y);
}

// Where the whole image lies on the screen. Zoomed, a pixel covers whole pixels of the screen.
ImRect extent_in(const Scene& scene, const ImRect& frame) {
  const auto zoom = static_cast<float>(scene.settings.number("zoom"));
  if (zoom == 0) return frame;
  const float density = scene.ui.density;
  const ImVec2 size = image_size(scene.shown) * (std::round(zoom * density) / density);
  const ImVec2 slack = ImMax(size - frame.GetSize(), {0, 0}) / 2;
  const ImVec2 offset = (ImVec2(0.5F, 0.5F) - shares(scene.settings, "pan-x", "pan-y")) * size;
  const ImVec2 corner =
      scene.ui.snapped(frame.GetCenter() - size / 2 + ImClamp(offset, -slack, slack));
  return {corner, corner + size};
}

// Goes to the next whole zoom, or back to fitting, and keeps what is at `pivot` there.
void zoom_about(Scene& scene, const ImRect& frame, ImVec2 pivot, bool closer) {
  const ImRect before = extent_in(scene, frame);
  const float width = image_size(scene.shown).x;
  const float now = before.GetWidth() / width;
  const float step = std::max(1.0F, std::floor(now / 4));
  const float zoom = closer ? std::floor(now + 0.3F) + step : std::ceil(now - 0.3F) - step;
  scene.settings.set_number("zoom", zoom * width > frame.GetWidth() ? zoom : 0);
  const ImVec2 place = (pivot - before.Min) / before.GetSize();
  set_shares(scene.settings, "pan-x", "pan-y",
             place + (frame.GetCenter() - pivot) / extent_in(scene, frame).GetSize());
}

void take_keys(Scene& scene, const Target& view, const ImRect& frame) {
  const ImVec2 step(static_cast<float>(view.key_step(ImGuiKey_LeftArrow, ImGuiKey_RightArrow)),
                    static_cast<float>(view.key_step(ImGuiKey_UpArrow, ImGuiKey_DownArrow)));
  const ImRect extent = extent_in(scene, frame);
  const ImVec2 place = shares(scene.settings, "x", "y");
  if (step.x != 0 || step.y != 0) {
    const ImVec2 moved = place + step * 4 / image_size(scene.shown);
    set_shares(scene.settings, "x", "y", moved);
    if (!frame.Contains(extent.Min + moved * extent.GetSize()))
      set_shares(scene.settings, "pan-x", "pan-y", moved);
  }
  const int closer = view.key_step(ImGuiKey_Minus, ImGuiKey_Equal) +
                     view.key_step(ImGuiKey_KeypadSubtract, ImGuiKey_KeypadAdd);
  if (closer != 0) zoom_about(scene, frame, extent.Min + place * extent.GetSize(), closer > 0);
}

void take_pointer(Scene& scene, const Target& view, const ImRect& frame, bool wipes) {
  const ImGuiIO& io = ImGui::GetIO();
  if (view.hovered && scene.pinch != 1) zoom_about(scene, frame, io.MousePos, scene.pinch > 1);
  const ImRect extent = extent_in(scene, frame);
  const ImVec2 place = ImClamp((io.MousePos - extent.Min) / extent.GetSize(), {0, 0}, {1, 1});
  const bool pans = !frame.Contains(extent);
  // Until the button is let go, a press on a zoomed picture may be the start of a pan.
  const bool clicked = view.pressed && !wipes && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                       !ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left);
  if (view.hovered)
    ImGui::SetMouseCursor(wipes ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_Arrow);
  if (view.held && wipes) {
    scene.settings.set_number("wipe", 100 * (io.MousePos.x - frame.Min.x) / frame.GetWidth());
  } else if (view.held && pans && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    set_shares(scene.settings, "pan-x", "pan-y",
               (frame.GetCenter() - io.MouseDelta - extent.Min) / extent.GetSize());
  } else if (pans ? clicked : view.held) {
    set_shares(scene.settings, "x", "y", place);
  } else if (view.hovered && !view.held && !io.NavVisible) {
    scene.pointed = {place.x, place.y};
  }
}

bool draw_layer(Scene& scene, const Layer& layer, const ImRect& extent) {
  const Picture* picture = scene.shown.picture(layer.picture);
  if (!picture) return false;
  const auto stride = static_cast<float>(layer.of_windows ? scene.shown.number("stride") : 1);
  scene.renderer.draw(*picture, layer.paint, extent, {{0, 0}, image_size(scene.shown) / stride});
  return true;
}

void badge(const Ui& ui, ImVec2 corner, std::string_view text, bool at_right) {
  const ImVec2 size(text_width(ui.fonts.small, text) + 12, 22);
  if (at_right) corner.x -= size.x;
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, kShade, 5);
  put_text(ui.fonts.small, IM_COL32_WHITE, corner + size / 2, text, {0.5F, 0.5F});
}

constexpr float kKnobRadius = 13;

ImVec2 knob_in(const Scene& scene, const ImRect& frame) {
  const auto share = static_cast<float>(scene.settings.number("wipe")) / 100;
  return {frame.Min.x + std::round(frame.GetWidth() * share), frame.GetCenter().y};
}

// The knob is for the keyboard. The pointer wipes anywhere on the picture.
void take_wipe_keys(Scene& scene, const std::string& name, const ImRect& frame) {
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  const ImVec2 reach(kKnobRadius, kKnobRadius);
  ImGui::SetCursorScreenPos(
      ImClamp(knob_in(scene, frame) - reach, frame.Min, frame.Max - reach * 2));
  const Target knob =
      target(scene.ui, name + "-wipe", reach * 2, Region::Grab::kAcross, kKnobRadius);
  ImGui::SetCursorScreenPos(cursor);
  if (const int step = knob.key_step(ImGuiKey_LeftArrow, ImGuiKey_RightArrow); step != 0)
    scene.settings.set_number("wipe", scene.settings.number("wipe") + 5 * step);
}

void draw_comparison(Scene& scene, const ImRect& frame, const ImRect& extent, bool wipes) {
  const ImVec2 top_left = frame.Min + ImVec2(6, 6);
  if (!wipes) {
    const double time = ImGui::GetTime() / kFlickerSeconds;
    const bool original = static_cast<long long>(time) % 2 == 0;
    if (original) draw_layer(scene, {"original"}, extent);
    badge(scene.ui, top_left, original ? "Original" : "Result", false);
    if (scene.app.surroundings.visible)
      scene.ui.wake_in((std::floor(time) + 1 - time) * kFlickerSeconds);
    return;
  }
  const ImVec2 knob = knob_in(scene, frame);
  const float x = knob.x;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(frame.Min, {x, frame.Max.y}, true);
  draw_layer(scene, {"original"}, extent);
  list.PopClipRect();
  list.AddRectFilled({x - 1, frame.Min.y}, {x + 1, frame.Max.y}, IM_COL32_WHITE);
  list.AddCircleFilled(knob, kKnobRadius, IM_COL32_WHITE, 32);
  for (const float side : {-1.0F, 1.0F}) {
    list.AddTriangleFilled(knob + ImVec2(3, -4) * side, knob + ImVec2(9, 0) * side,
                           knob + ImVec2(3, 4) * side, kShade);
  }
  badge(scene.ui, top_left, "Original", false);
  badge(scene.ui, {frame.Max.x - 6, top_left.y}, "Result", true);
}

void draw_window(const Scene& scene, const ImRect& extent) {
  const std::span window = scene.shown.series("window");
  if (window.empty()) return;
  const ImVec2 scale = extent.GetSize() / image_size(scene.shown);
  const ImVec2 first = extent.Min + ImVec2(window[0], window[1]) * scale;
  const ImVec2 last = first + ImVec2(window[2], window[3]) * scale;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRect(first - ImVec2(1, 1), last + ImVec2(1, 1), kShade, 2, 0, 3.5F);
  list.AddRect(first - ImVec2(1, 1), last + ImVec2(1, 1), kMarker, 2, 0, 1.8F);
}

}  // namespace

float image_width(const Scene& scene, float width) {
  const ImVec2 size = image_size(scene.shown);
  return std::floor(std::min(width, std::max(scene.tallest * size.x / size.y, kRoomForTitle)));
}

float image_height(const Scene& scene, float width) {
  const ImVec2 size = image_size(scene.shown);
  return std::round(std::clamp(width * size.y / size.x, 24.0F, scene.tallest));
}

void image_view(Scene& scene, const std::string& name, const ImageView& view, float width) {
  using enum Region::Grab;
  const bool compares =
      view.compares && scene.shown.picture("original") && !scene.settings.is("compare", "off");
  const bool wipes = compares && scene.settings.is("compare", "wipe");
  const bool zoomed = scene.settings.number("zoom") > 0;
  const Target area = target(scene.ui, name, {width, image_height(scene, width)},
                             !wipes && (zoomed || view.drags_window) ? kAll : kAcross, 0);
  ImRect frame = area.area;
  if (!zoomed) {
    const ImVec2 size = image_size(scene.shown);
    const ImVec2 fitted = size * std::min(frame.GetWidth() / size.x, frame.GetHeight() / size.y);
    frame = {scene.ui.snapped(frame.Min), scene.ui.snapped(frame.Min + fitted)};
  }
  if (!scene.shown.empty()) {
    take_keys(scene, area, frame);
    take_pointer(scene, area, frame, wipes);
    if (wipes) take_wipe_keys(scene, name, frame);
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(frame.Min, frame.Max, scene.ui.colours.well);
  list.PushClipRect(frame.Min, frame.Max, true);
  const ImRect extent = extent_in(scene, frame);
  if (draw_layer(scene, view.layer, extent)) {
    if (!view.overlay.picture.empty()) {
      list.AddRectFilled(extent.Min, extent.Max, IM_COL32(8, 10, 18, 165));
      draw_layer(scene, view.overlay, extent);
    }
    if (compares) draw_comparison(scene, frame, extent, wipes);
    draw_window(scene, extent);
  }
  list.PopClipRect();
}

void tile(Scene& scene, std::string_view picture, const Paint& paint, const ImRect& area) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(area.Min, area.Max, scene.ui.colours.well);
  if (const Picture* found = scene.shown.picture(picture)) scene.renderer.draw(*found, paint, area);
  list.AddRect(area.Min, area.Max, faded(scene.ui.colours.muted, 0.25F));
}

void ramp_legend(Scene& scene, Paint::Kind kind, std::string_view low, std::string_view high,
                 float width) {
  const Font font = scene.ui.fonts.small;
  gap(5);
  const ImRect area = place(width, 19);
  const float middle = area.GetCenter().y;
  put_text(font, scene.ui.colours.muted, {area.Min.x, middle}, low);
  put_text(font, scene.ui.colours.muted, {area.Max.x, middle}, high, {1, 0.5F});
  const ImRect bar(area.Min.x + text_width(font, low) + 8, middle - 4,
                   area.Max.x - text_width(font, high) - 8, middle + 4);
  if (bar.GetWidth() > 0) scene.renderer.draw_ramp(kind, bar);
}

}  // namespace lowdim::app
