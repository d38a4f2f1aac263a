#include "app/settings.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "lowdim/error.h"

namespace lowdim::app {
namespace {

// WebGL promises textures of this side, and it is as much as a page can keep live.
constexpr int kLargestWorkingSize = 2048;

constexpr std::string_view kThemes[] = {"auto", "light", "dark"};
constexpr std::string_view kViews[] = {"image", "ellipses", "dimensionality"};
constexpr std::string_view kComparisons[] = {"off", "wipe", "flicker"};

// What only the interface needs of a page's settings.
struct Display {
  enum class Choice {};  // the index of one of the names above

  std::string image;
  bool slow_motion = true;
  Choice view{};
  Choice compare{};
  double wipe = 50;
  int zoom = 0;
  Point pan{50, 50};
  Point window{50, 50};
  Choice theme{};
  bool autorun = true;
  bool detail = false;
  bool outlines = true;
  std::string panels;
  std::string controls;

  Fields fields() {
    return {{image, {"image", "A built-in photograph, or a file"}},
            {slow_motion, {"slow_motion", "Hold the first steps back, so that they can be seen"}},
            {view, {"view", "The image, or its map drawn over it", "", 0, 0, kViews}},
            {compare, {"compare", "Hold the result against the original", "", 0, 0, kComparisons}},
            {wipe, {"wipe", "Where the original gives way to the result", "", 0, 100}},
            {zoom, {"zoom", "Points of the screen to a pixel, or 0 to fit", "", 0, 32}},
            {pan.x, {"pan_x", "The middle of a zoomed view, in percent of the width", "", 0, 100}},
            {pan.y, {"pan_y", "The middle of a zoomed view, in percent of the height", "", 0, 100}},
            {window.x, {"x", "The window's place, in percent of the width", "", 0, 100}},
            {window.y, {"y", "The window's place, in percent of the height", "", 0, 100}},
            {theme, {"theme", "Light or dark", "", 0, 0, kThemes}},
            {autorun, {"autorun", "Start without being asked"}},
            {detail, {"detail", "Preview the middle of a large photograph, pixel for pixel"}},
            {outlines, {"outlines", "Draw the foveated windows on the original"}},
            {panels, {"panels", "The pictures and plots of an embedded figure"}},
            {controls, {"controls", "The controls of an embedded figure"}}};
  }
};

std::string default_text(const Field& field) { return to_text(field, field.get()); }

// The one way of writing a value.
std::string canonical(const Field& field, const std::string& text) {
  const bool is_switch = field.kind == Field::Kind::kSwitch;
  const bool absent = text.empty() || (text == "off" && !is_switch) || text == "auto";
  if (absent && field.is_optional) return "";
  return to_text(field, protocol::parse(field, is_switch && text.empty() ? "true" : text));
}

}  // namespace

bool is_own_file(std::string_view name) {
  return !name.empty() && !std::ranges::contains(kPhotoNames, name) && name != kCamera &&
         !is_learned_bank(name);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    while (separator == ',' && part.starts_with(' ')) part.remove_prefix(1);
    if (!part.empty()) parts.emplace_back(part);
  }
  return parts;
}

// The app chooses the format and the depth of what it saves.
const Field* Settings::find(std::string_view name) const {
  using protocol::defaults_of;
  for (const Fields* fields :
       {&page_->options(), &defaults_of<protocol::PageOptions>(), &defaults_of<Display>()}) {
    for (const Field& each : *fields) {
      const auto alike = [](char one, char other) { return (one == '_' ? '-' : one) == other; };
      if (!std::ranges::equal(each.about.name, name, alike)) continue;
      return each.about.group == Field::Group::kOutput ? nullptr : &each;
    }
  }
  return nullptr;
}

const Field& Settings::field(std::string_view name) const {
  const Field* found = find(name);
  if (!found) throw UsageError("", "there is no option '{}' on the page '{}'", name, page_->name);
  return *found;
}

const Values* Settings::image_defaults() const {
  const auto image = values_.find("image");
  if (image == values_.end()) return &page_->defaults;
  if (image->second == kCamera) return &page_->live_defaults;
  return is_own_file(image->second) ? &page_->own_defaults : &page_->defaults;
}

std::string Settings::usual(std::string_view name) const {
  for (const Values* defaults : {image_defaults(), &page_->defaults}) {
    if (const auto found = defaults->find(name); found != defaults->end()) return found->second;
  }
  const Field* found = find(name);
  return found ? default_text(*found) : "";
}

std::string Settings::get(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? usual(name) : found->second;
}

double Settings::number(std::string_view name) const {
  return std::strtod(get(name).c_str(), nullptr);
}

void Settings::check(std::string_view name, const std::string& value) const {
  if (name == "size" && !value.empty()) {
    if (const Size size = std::get<Size>(protocol::parse(field(name), value));
        std::max(size.width, size.height) > kLargestWorkingSize) {
      throw UsageError("size", "'{}' is more than the app's {} a side", value, kLargestWorkingSize);
    }
  }
  if (name == "max-size" && (value.empty() || std::stoi(value) > kLargestWorkingSize)) {
    throw UsageError("max_size", "'{}' is more than the app's {}", value.empty() ? "off" : value,
                     kLargestWorkingSize);
  }
  if (name == "image" && value == kCamera && page_->live_defaults.empty()) {
    throw UsageError("image", "'{}' is for the pages synthesize and edit", value);
  }
  if (is_learned_bank(value)) learning_of(value);
}

void Settings::set(std::string_view name, const std::string& text) {
  const std::string value = canonical(field(name), text);
  check(name, value);
  if (value == get(name)) return;
  const Values* defaults_before = image_defaults();
  reset(name);
  if (value != usual(name)) values_.emplace(name, value);
  if ((name == "window" || name == "stride") && number("stride") > number("window")) {
    set(name == "window" ? "stride" : "window", value);
  }
  if (name != "image") return;
  input_ = {};
  reset("fixation");
  if (is_own_file(value)) reset("crop");
  if (image_defaults() == defaults_before) return;
  for (const Values* defaults : {defaults_before, image_defaults()}) {
    if (defaults == &page_->defaults) continue;
    for (const std::string& each : *defaults | std::views::keys) reset(each);
  }
}

void Settings::set_number(std::string_view name, double value) {
  const Field::About& option = field(name).about;
  set(name, formatted("{:.4g}", std::clamp(value, option.least, option.greatest)));
}

void Settings::reset(std::string_view name) { values_.erase(std::string(name)); }

bool Settings::is(std::string_view name, const std::string& text) const {
  return takes(name) && get(name) == canonical(field(name), text);
}

Values Settings::changed() const {
  Values values = values_;
  for (auto& [name, value] : values) {
    const std::string_view meaning = field(name).about.when_absent;
    if (value.empty() && !meaning.empty()) value = meaning == "off" ? "off" : "auto";
  }
  return values;
}

bool Settings::uses(std::string_view name) const {
  const Field* option = protocol::find_field(page_->options(), name);
  if (!option) return takes(name);
  if (restores()) return option->about.group == Field::Group::kReading;
  return takes(name) && !(has_map() && protocol::is_for_analysis(*option));
}

Values Settings::job_options(Field::Group group) const {
  Values values = job_options();
  std::erase_if(values, [&](const auto& entry) { return field(entry.first).about.group != group; });
  return values;
}

Values Settings::job_options() const {
  Values values = whole_options();
  if (saves_whole()) values.emplace("max-size", get("max-size"));
  if (!on("detail") || !is_scaled_down() || values.contains("crop")) return values;
  const auto [width, height] = input_.size;
  const double share = number("max-size") / std::max(width, height);
  const int across = std::max(1, static_cast<int>(share * width));
  const int down = std::max(1, static_cast<int>(share * height));
  values["crop"] =
      formatted("{}x{}+{}+{}", across, down, (width - across) / 2, (height - down) / 2);
  return values;
}

Values Settings::whole_options() const {
  Values values;
  for (const Field& option : page_->options()) {
    const std::string name = protocol::with_hyphens(option.about.name);
    if (uses(name) && get(name) != default_text(option)) values.emplace(name, get(name));
  }
  if (saves_whole()) values.erase("max-size");
  return values;
}

bool Settings::is_scaled_down() const {
  return !has_map() && std::max(input_.size.width, input_.size.height) > number("max-size");
}

bool Settings::saves_whole() const {
  const bool cleans = restores() || (page_->task == "denoise" && number("add-noise") == 0);
  return cleans && is_scaled_down();
}

Values Settings::job_view() const {
  Values values;
  for (const Field& option : protocol::defaults_of<protocol::PageOptions>()) {
    const std::string name = protocol::with_hyphens(option.about.name);
    values.emplace(name, get(name));
  }
  return values;
}

bool Settings::names_file(std::string_view name) const {
  const Field& option = field(name);
  const bool builtin = option.kind == Field::Kind::kBank && protocol::names_builtin_bank(get(name));
  return option.is_source() && !builtin && !get(name).empty();
}

std::vector<std::string> Settings::images() const {
  std::vector<std::string> names = split(get("image"), kImageSeparator);
  if (names.empty()) names = split(usual("image"), kImageSeparator);
  if (names.empty()) names.assign(std::begin(kPhotoNames), std::end(kPhotoNames));
  return names;
}

}  // namespace lowdim::app
