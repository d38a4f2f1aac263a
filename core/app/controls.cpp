// The card of controls beside or below the figure.
#include <algorithm>
#include <cmath>

#include "app/scene.h"
#include "app/widgets/buttons.h"
#include "app/widgets/text.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

constexpr float kPadding = 16;
constexpr float kBetween = 12;

void label(const Ui& ui, std::string_view text, float width, std::string_view value = "") {
  const ImRect area = place(width, 22);
  put_text(ui.fonts.small, ui.colours.muted, {area.Min.x, area.Min.y + 9}, text);
  put_text(ui.fonts.strong, ui.colours.text, {area.Max.x, area.Min.y + 9}, value, {1, 0.5F});
}

// Chips named after the actions that they ask for.
void actions(Scene& scene, std::string_view title, const std::vector<Chip>& items, float width) {
  if (items.empty()) return;
  label(scene.ui, title, width);
  if (const std::optional pressed = chips(scene.ui, items, width))
    scene.action = items[*pressed].name;
  gap(kBetween);
}

void draw_control(Scene& scene, const Control& control, float width) {
  const std::string name(control.setting);
  const std::vector<Control::Stop>& stops = control.stops;
  const ControlState state = state_of(control, scene.settings);
  std::optional<std::size_t> chosen;
  if (control.style == Control::Style::kSwitch) {
    if (toggle(scene.ui, name, control.label, state.stop == 1, width)) chosen = 1 - state.stop;
    tooltip(scene.ui, scene.settings.field(name).about.help);
    gap(kBetween / 2);
  } else if (control.style == Control::Style::kSlider) {
    label(scene.ui, control.label, width, state.text);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - 4);
    chosen = slider(scene.ui, name, state.stop, static_cast<int>(stops.size()), width);
    tooltip(scene.ui, scene.settings.field(name).about.help);
    gap(kBetween / 2);
  } else {
    label(scene.ui, control.label, width);
    std::vector<Chip> items;
    items.reserve(stops.size() + 1);
    for (const Control::Stop& stop : stops) {
      items.push_back({name + "=" + stop.value, stop.text(), std::ssize(items) == state.stop});
    }
    if (name == "image" || name == "bank" || name == "mix-with")
      items.push_back({"open-" + name, "Your own…"});
    chosen = chips(scene.ui, items, width);
    gap(kBetween);
  }
  if (chosen == stops.size()) {
    scene.app.act("open-" + name);
  } else if (chosen) {
    scene.app.set(name, stops[*chosen].value);
  }
}

void rule(const Ui& ui, float width) {
  gap(4);
  const ImRect area = place(width, 1);
  ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, ui.colours.line);
  gap(8);
}

void draw_exports(Scene& scene, float width) {
  const bool has_links = scene.app.shell().has_links();
  std::vector<Chip> items;
  for (const Save& save : scene.app.saves())
    items.push_back({"save-" + std::string(save.what), std::string(save.label)});
  if (has_links) items.push_back({"save-figure", "Figure, as a site"});
  actions(scene, "Save", items, width);
  items.clear();
  if (has_links) items = {{"copy-link", "Link"}, {"copy-embed", "Embed code"}};
  if (scene.app.has_command()) items.push_back({"copy-command", "Command line"});
  actions(scene, "Copy", items, width);
}

void draw_contents(Scene& scene, float width, bool& advanced) {
  App& app = scene.app;
  const Page& page = app.page();
  std::vector<Chip> presets;
  for (const Preset& preset : app.presets()) {
    presets.push_back({"preset-" + std::to_string(presets.size()), std::string(preset.label),
                       app.matches(preset)});
  }
  actions(scene, "Try", presets, width);
  const std::vector<Control> controls = app.controls();
  for (const Control& control : controls) {
    if (!control.advanced) draw_control(scene, control, width);
  }
  if (!page.handover.empty()) {
    gap(4);
    if (wide_button(scene.ui, "handover", page.handover, width)) scene.action = "handover";
    gap(kBetween);
  }
  rule(scene.ui, width);
  if (disclosure(scene.ui, "advanced", "Advanced", advanced, width)) advanced = !advanced;
  gap(4);
  for (const Control& control : controls) {
    if (control.advanced && (advanced || app.was_changed(control.setting)))
      draw_control(scene, control, width);
  }
  std::vector<Chip> others;
  for (const auto& [name, value] : app.settings_without_controls())
    others.push_back({"reset-" + name, formatted("{} {}  ×", name, value), true});
  actions(scene, "Also set", others, width);
  if (app.saves().empty() && !app.has_command() && !app.shell().has_links()) return;
  rule(scene.ui, width);
  gap(4);
  draw_exports(scene, width);
}

}  // namespace

void draw_controls(Scene& scene, float width, bool& advanced) {
  // The card goes under its contents, whose height is known only afterwards.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImDrawListSplitter layers;
  layers.Split(&list, 2);
  layers.SetCurrentChannel(&list, 1);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::BeginGroup();
  place(width, kPadding);
  ImGui::Indent(kPadding);
  draw_contents(scene, width - 2 * kPadding, advanced);
  ImGui::Unindent(kPadding);
  gap(4);
  ImGui::EndGroup();
  layers.SetCurrentChannel(&list, 0);
  list.AddRectFilled(corner, {corner.x + width, ImGui::GetItemRectMax().y}, scene.ui.colours.card,
                     12);
  layers.Merge(&list);
}

}  // namespace lowdim::app
