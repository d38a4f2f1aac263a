#include "app/settings.h"

#include <algorithm>
#include <cstdlib>

#include "image/transform.h"
#include "lowdim/error.h"

namespace lowdim::app {
namespace {

using enum Option::Kind;

// WebGL promises textures of this side, and it is as much as a page can keep live.
constexpr int kLargestWorkingSize = 2048;

constexpr std::string_view kThemes[] = {"auto", "light", "dark"};
constexpr std::string_view kCases[] = {"photograph", "noise", "scrambled"};
constexpr std::string_view kViews[] = {"image", "ellipses", "dimensionality"};
constexpr std::string_view kComparisons[] = {"off", "wipe", "flicker"};

struct OwnSetting {
  Option option;
  std::string_view usual;
  bool for_engine;
};

constexpr OwnSetting own(std::string_view name, Option::Kind kind, std::string_view usual,
                         std::string_view help, double least = 0, double greatest = 0,
                         std::span<const std::string_view> choices = {}) {
  Option option{name, Option::Group{}, help, "", least, greatest, choices, kind};
  option.write = [](Options& /*options*/, const OptionValue& /*value*/) {};
  return {option, usual, false};
}

constexpr OwnSetting for_engine(OwnSetting setting) {
  setting.for_engine = true;
  return setting;
}

// clang-format off
constexpr OwnSetting kOwnSettings[] = {
    own("image", kText, "", "A built-in photograph, or a file"),
    own("mix-with", kText, "gravel", "A second texture: a built-in one, or a file"),
    for_engine(own("case", kChoice, "photograph", "What is filtered, and by which filters", 0, 0, kCases)),
    for_engine(own("filter-width", kNumber, "1.2", "Width of the two filters, in pixels", 0.5, 4)),
    for_engine(own("rival", kSwitch, "false", "Run a second job beside it, to compare")),
    for_engine(own("add-noise", kNumber, "25", "White noise to add first, in 8-bit levels", 0, 255)),
    for_engine(own("bits", kNumber, "0.3", "Size of the files, in bits a pixel", 0.05, 8)),
    own("slow-motion", kSwitch, "true", "Hold the first steps back, so that they can be seen"),
    own("view", kChoice, "image", "The image, or its map drawn over it", 0, 0, kViews),
    own("compare", kChoice, "off", "Hold the result against the original", 0, 0, kComparisons),
    own("wipe", kNumber, "50", "Where the original gives way to the result", 0, 100),
    own("zoom", kInteger, "0", "Points of the screen to a pixel, or 0 to fit", 0, 32),
    own("pan-x", kNumber, "50", "The middle of a zoomed view, in percent of the width", 0, 100),
    own("pan-y", kNumber, "50", "The middle of a zoomed view, in percent of the height", 0, 100),
    own("x", kNumber, "50", "The window's place, in percent of the width", 0, 100),
    own("y", kNumber, "50", "The window's place, in percent of the height", 0, 100),
    own("theme", kChoice, "auto", "Light or dark", 0, 0, kThemes),
    own("autorun", kSwitch, "true", "Start without being asked"),
    own("panels", kText, "", "The pictures and plots of an embedded figure"),
    own("controls", kText, "", "The controls of an embedded figure"),
};
// clang-format on

const OwnSetting* find_own(std::string_view name) {
  const auto* found =
      std::ranges::find(kOwnSettings, name, [](const OwnSetting& own) { return own.option.name; });
  return found == std::end(kOwnSettings) ? nullptr : found;
}

// The one way of writing a value.
std::string canonical(const Option& option, const std::string& text) {
  const bool absent = text.empty() || text == "off" || text == "auto";
  if (absent && !option.when_absent.empty()) return "";
  Options options;
  const std::string given = option.kind == kSwitch && text.empty() ? "true" : text;
  option.set(options, given);
  if (option.read) return option.text(options);
  if (option.kind == kSwitch) return canonical(find_option("grey"), given);
  return option.kind == kNumber || option.kind == kInteger ? std::format("{}", std::stod(text))
                                                           : text;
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

const Option& find_setting(std::string_view name) {
  const OwnSetting* own = find_own(name);
  return own ? own->option : find_option(name);
}

bool Settings::takes(std::string_view name) const {
  return find_own(name) || (find_option(name).group & page_->groups) != 0;
}

std::string Settings::usual(std::string_view name) const {
  if (const auto found = page_->defaults.find(name); found != page_->defaults.end()) {
    return found->second;
  }
  const OwnSetting* own = find_own(name);
  return own ? std::string(own->usual) : find_option(name).text(Options());
}

std::string Settings::get(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? usual(name) : found->second;
}

double Settings::number(std::string_view name) const {
  return std::strtod(get(name).c_str(), nullptr);
}

void Settings::set(std::string_view name, const std::string& text) {
  if (!takes(name)) throw UsageError("the page '{}' has no option '{}'", page_->name, name);
  const std::string value = canonical(find_setting(name), text);
  if (name == "crop" && !value.empty()) parse_rectangle(value);
  if (name == "size" && !value.empty()) {
    if (const Size size = parse_size(value);
        std::max(size.width, size.height) > kLargestWorkingSize) {
      throw UsageError("size '{}' is more than the app's {} a side", text, kLargestWorkingSize);
    }
  }
  if (name == "max-size" && (value.empty() || std::stoi(value) > kLargestWorkingSize)) {
    throw UsageError("max-size '{}' is more than the app's {}", text, kLargestWorkingSize);
  }
  reset(name);
  if (value != usual(name)) values_.emplace(name, value);
  if ((name == "window" || name == "stride") && number("stride") > number("window")) {
    set(name == "window" ? "stride" : "window", value);
  }
}

void Settings::set_number(std::string_view name, double value) {
  const Option& option = find_setting(name);
  set(name, std::format("{:.4g}", std::clamp(value, option.least, option.greatest)));
}

void Settings::reset(std::string_view name) { values_.erase(std::string(name)); }

bool Settings::is(std::string_view name, const std::string& text) const {
  return get(name) == canonical(find_setting(name), text);
}

Values Settings::changed() const {
  Values values = values_;
  for (auto& [name, value] : values) {
    const std::string_view meaning = find_setting(name).when_absent;
    if (value.empty() && !meaning.empty()) value = meaning == "off" ? "off" : "auto";
  }
  return values;
}

Values Settings::job_options(unsigned groups) const {
  Values values;
  for (const Option& option : option_table()) {
    if ((option.group & groups & page_->groups) == 0) continue;
    const std::string value = get(option.name);
    if (value != option.text(Options())) values.emplace(option.name, value);
  }
  return values;
}

Values Settings::job_view() const {
  Values values;
  for (const OwnSetting& own : kOwnSettings) {
    if (own.for_engine) values.emplace(own.option.name, get(own.option.name));
  }
  return values;
}

std::vector<std::string> Settings::images() const {
  std::vector<std::string> names = split(get("image"), kImageSeparator);
  if (names.empty()) names = split(usual("image"), kImageSeparator);
  if (names.empty()) names.assign(std::begin(kPhotoNames), std::end(kPhotoNames));
  return names;
}

std::string Settings::bank_file() const {
  const std::string bank = get("bank");
  return bank.find_first_not_of("0123456789") == std::string::npos ? "" : bank;
}

}  // namespace lowdim::app
