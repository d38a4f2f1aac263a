// The controls, presets and saves that apply to what the page has open.
#include <algorithm>

#include "app/app.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

std::string label_for(const std::string& name) {
  if (name == kCamera) return "Your camera";
  if (is_learned_bank(name))
    return formatted("The {} you learned", learning_of(name).get("filters"));
  const std::size_t count = split(name, kImageSeparator).size();
  return count > 1 ? formatted("Your {} images", count) : name.substr(name.find_last_of("/\\") + 1);
}

}  // namespace

std::vector<Control> App::controls() const {
  std::vector<Control> controls = page().controls;
  std::erase_if(controls, [&](const Control& control) {
    return !settings().uses(control.setting) || (control.only_if && !control.only_if(settings()));
  });
  for (Control& control : controls) {
    const std::string_view setting = control.setting;
    const auto offer = [&](const std::string& name) {
      if (std::ranges::contains(control.stops, name, &Control::Stop::value)) return;
      control.stops.push_back({name, label_for(name)});
    };
    if (control.style != Control::Style::kChoice) continue;
    for (const auto& [name, file] : files_) {
      const std::string& kind = file.facts.kind;
      const bool usable = kind == setting || (kind == "image" && setting == "mix-with") ||
                          (kind == "map" && setting == "image" && page().task == "synthesize");
      if (usable && page().task != "train" && is_own_file(name)) offer(name);
    }
    const bool has_camera = shell_.has_camera() && !surroundings.embedded;
    if (setting == "image" && has_camera && !page().live_defaults.empty())
      offer(std::string(kCamera));
    offer(settings().get(setting));
  }
  return controls;
}

std::vector<Preset> App::presets() const {
  std::vector<Preset> presets = page().presets;
  std::erase_if(presets, [&](const Preset& preset) {
    return !std::ranges::all_of(preset.values,
                                [&](const auto& entry) { return settings().uses(entry.first); });
  });
  return presets;
}

std::vector<Save> App::saves() const {
  std::vector<Save> saves = page().saves;
  std::erase_if(saves, [&](const Save& save) { return save.only_if && !save.only_if(settings()); });
  return saves;
}

bool App::has_command() const {
  return (!page().command.empty() || settings().restores()) && !settings().is_live() &&
         !settings().on("test");
}

Values App::settings_without_controls() const {
  Values values = settings().changed();
  std::erase_if(values, [&](const auto& entry) {
    const std::string& name = entry.first;
    return !protocol::find_field(page().options(), name) || !settings().uses(name) ||
           std::ranges::contains(page().controls, name, &Control::setting);
  });
  return values;
}

}  // namespace lowdim::app
