// Figure 8.
#include <algorithm>
#include <cmath>

#include "app/pages/pages.h"
#include "app/widgets/buttons.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;

// The histogram's decades.
constexpr double kLowest = -8;
constexpr double kHighest = 1;

void draw_result(Scene& scene, float width) {
  const bool edited = scene.shown.number("edits") > 0;
  width = image_panel(scene, "result",
                      !edited       ? "Not edited"
                      : width < 240 ? "Edited"
                                    : "From the edited map",
                      error_label(scene.shown), {.layer = {"result"}, .compares = true}, width);
  caption(scene.ui, percent(scene.shown.number("histogram_zeros")) + " of its eigenvalues are zero",
          width);
}

// The threshold is dragged along the plot, and is off at its left end.
void drag_threshold(Scene& scene, const ImRect& area) {
  Settings& settings = scene.settings;
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  ImGui::SetCursorScreenPos(area.Min);
  const Target plot =
      target(scene.ui, "threshold-handle", area.GetSize(), Region::Grab::kAcross, 0);
  ImGui::SetCursorScreenPos(cursor);
  if (plot.hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

  const auto decades = [&] { return std::log10(std::max(settings.number("threshold"), 1e-8)); };
  const int step = plot.key_step(ImGuiKey_LeftArrow, ImGuiKey_RightArrow);
  if (plot.held || step != 0) {
    const double share = (ImGui::GetMousePos().x - area.Min.x) / area.GetWidth();
    const double wanted = plot.held ? std::lerp(kLowest, kHighest, share) : decades() + 0.25 * step;
    settings.set("threshold", wanted < kLowest + 0.2
                                  ? ""
                                  : formatted("{:.2g}", std::pow(10, std::min(wanted, 0.0))));
  }

  const Palette& colours = scene.ui.colours;
  const float x = area.Min.x + area.GetWidth() *
                                   static_cast<float>((decades() - kLowest) / (kHighest - kLowest));
  const std::string text = settings.get("threshold").empty()
                               ? "Drag to cut"
                               : "Cut below " + short_number(settings.number("threshold"));
  const ImVec2 size(text_width(scene.ui.fonts.small, text) + 20, 24);
  const ImVec2 corner(
      std::clamp(x - size.x / 2, area.Min.x, std::max(area.Min.x, area.Max.x - size.x)),
      area.Min.y);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(area.Min, {x, area.Max.y}, faded(colours.warm, 0.1F));
  list.AddRectFilled({x - 1, area.Min.y + 12}, {x + 1, area.Max.y}, colours.warm);
  list.AddRectFilled(corner, corner + size, colours.warm, 12);
  put_text(scene.ui.fonts.small, colours.on_accent, corner + size / 2, text, {0.5F, 0.5F});
}

void draw_histogram(Scene& scene, float width) {
  const std::span before = scene.shown.series("unedited_histogram");
  const std::span after = scene.shown.series("histogram");
  float tallest = 0.01F;
  for (const std::span shares : {before, after}) {
    for (const float share : shares) tallest = std::max(tallest, share);
  }
  const ImU32 grey = faded(scene.ui.colours.muted, 0.35F);
  panel_title(scene.ui, "All the eigenvalues of all the windows", width);
  ImRect area;
  {
    Plot plot(scene.ui, {width, 170}, {"Eigenvalue, as a power of ten", kLowest, kHighest},
              {.label = "Share", .least = 0, .greatest = 1.25 * tallest, .percent = true});
    plot.bars(before, grey, 1);
    plot.bars(after, scene.ui.colours.accent, 0.7);
    area = plot.area();
  }
  drag_threshold(scene, area);
  legend(
      scene.ui,
      {{"Before", grey}, {"After. The hump at the right is luminance.", scene.ui.colours.accent}},
      width);
}

std::string result_words(const Shown& shown, const Settings& /*settings*/) {
  std::string text = formatted(
      "An image is synthesized from {} map, in which {} of the eigenvalues are zero.",
      shown.number("edits") > 0 ? "an edited" : "a", percent(shown.number("histogram_zeros")));
  if (!shown.numbers().contains("relative_error")) return text;
  return formatted("{} It differs from the original by {}.", text,
                   percent(shown.number("relative_error")));
}

std::string histogram_words(const Shown& /*shown*/, const Settings& settings) {
  const std::string cut = settings.get("threshold");
  return formatted("A histogram has the eigenvalues of all windows, {}.",
                   cut.empty() ? "and no fixed cut" : "cut below " + cut);
}

std::string remark(const Shown& shown, const Settings& settings) {
  const auto own = static_cast<double>(settings.job_options(Field::Group::kEdit).size());
  return shown.number("edits") > own
             ? "This map was saved with edits. Any here come on top of those."
             : "";
}

Preset figure(std::string_view label, std::string threshold, std::string adaptive,
              std::string power) {
  return {label,
          {{"threshold", std::move(threshold)},
           {"adaptive", std::move(adaptive)},
           {"power", std::move(power)},
           {"rank", ""}}};
}

}  // namespace

std::vector<Control> edit_controls() {
  return {{"threshold", "Cut below a fixed level", kSlider,
           optional_stops("off", {1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01})},
          {"adaptive", "Cut below a local share", kSlider,
           optional_stops("off", {0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9})},
          {"power", "Raise to a power", kSlider,
           optional_stops("off", {0.5, 0.6, 0.7, 0.8, 0.9, 1.2, 1.5, 2})},
          {"rank", "Keep only the largest", kSlider, optional_stops("all", {3, 2, 1})}};
}

Page edit_page() {
  std::vector<Control> controls = edit_controls();
  controls.back().advanced = true;
  controls.insert(controls.end(),
                  {image_control(), colour_control(), compare_control(), zoom_control(),
                   advanced(window_control()), advanced(stride_control()), advanced(bank_control()),
                   advanced(size_control()), advanced(steps_control()), advanced(seed_control()),
                   advanced(slow_motion_control())});
  return {
      .name = "edit",
      .label = "Edit",
      .question = "What do the small dimensions hold?",
      .introduction =
          "Each window's covariance has a few large eigenvalues and some small ones. Cut the small "
          "ones, and grain goes while edges stay. Inflate them, and a false texture grows.",
      .task = "synthesize",
      .command = "synth",
      .options = protocol::defaults_of<protocol::SynthesizeOptions>,
      .follows = true,
      .defaults = {{"image", "chelsea"},
                   {"grey", "true"},
                   {"max-size", "384"},
                   {"window", "8"},
                   {"threshold", "0.0003"},
                   {"steps", "600"},
                   {"slow-motion", "false"},
                   {"x", "38"},
                   {"y", "30"}},
      .own_defaults = {{"grey", "false"}},
      .live_defaults = camera_defaults(),
      .presets = {figure("Fig. 8: no edit", "", "", ""), figure("Fixed cut", "3e-4", "", ""),
                  figure("Adaptive cut", "", "0.3", ""), figure("More dimensions", "", "", "0.7")},
      .controls = std::move(controls),
      .rows = {{145, {original_panel(), {"result", draw_result, result_words}}},
               {260, {{"histogram", draw_histogram, histogram_words}}},
               {155,
                {difference_panel(), dimensionality_panel(), matrix_panel(), eigenvalues_panel()},
                4}},
      .main_rows = 2,
      .saves = synthesis_saves(),
      .handover = "Open this map in Synthesize",
      .remark = remark};
}

}  // namespace lowdim::app
