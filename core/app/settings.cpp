#include "app/settings.h"

#include <algorithm>
#include <cstdlib>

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

std::string Settings::usual(std::string_view name) const {
  if (const auto found = page_->defaults.find(name); found != page_->defaults.end()) {
    return found->second;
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

void Settings::set(std::string_view name, const std::string& text) {
  const std::string value = canonical(field(name), text);
  if (name == "size" && !value.empty()) {
    if (const Size size = std::get<Size>(protocol::parse(field(name), value));
        std::max(size.width, size.height) > kLargestWorkingSize) {
      throw UsageError("size", "'{}' is more than the app's {} a side", text, kLargestWorkingSize);
    }
  }
  if (name == "max-size" && (value.empty() || std::stoi(value) > kLargestWorkingSize)) {
    throw UsageError("max_size", "'{}' is more than the app's {}", text, kLargestWorkingSize);
  }
  reset(name);
  if (value != usual(name)) values_.emplace(name, value);
  if ((name == "window" || name == "stride") && number("stride") > number("window")) {
    set(name == "window" ? "stride" : "window", value);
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

Values Settings::job_options(OptionFilter wanted) const {
  Values values;
  for (const Field& option : page_->options()) {
    const std::string name = protocol::with_hyphens(option.about.name);
    if (!takes(name) || (wanted && !wanted(option))) continue;
    if (get(name) != default_text(option)) values.emplace(name, get(name));
  }
  return values;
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
