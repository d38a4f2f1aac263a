// What the app says of its state.
#include "app/words.h"

#include <algorithm>
#include <cmath>

#include "app/app.h"
#include "lowdim/format.h"

namespace lowdim::app {

std::string with_commas(double count) {
  std::string digits = formatted("{:.0f}", count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string percent(double share) {
  const double value = 100 * share;
  if (value < 0.001) return value > 1e-5 ? "under 0.001%" : "0%";
  return value >= 9.95 ? with_commas(value) + "%" : formatted("{:.2g}%", value);
}

std::string short_number(double value) {
  if (value == 0 || std::abs(value) >= 0.01) return formatted("{:.3g}", value);
  std::string text = formatted("{:.1e}", value);
  if (const std::size_t at = text.find("e-0"); at != std::string::npos) text.erase(at + 2, 1);
  if (const std::size_t at = text.find(".0e"); at != std::string::npos) text.erase(at, 2);
  return text;
}

std::string capitalized(std::string_view text) {
  std::string result(text);
  if (!result.empty())
    result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return result;
}

std::string App::status() const {
  const Progress& progress = session_.progress();
  if (!session_.failure().empty()) return formatted("Stopped: {}.", session_.failure());
  if (preparing()) return session_.shown().empty() ? "Loading…" : "Starting again…";
  if (!page().has_steps) return "Ready.";
  if (!progress.done) {
    return formatted("{} {} of at most {}", session_.running() ? "Step" : "Paused at step",
                     with_commas(progress.steps), with_commas(progress.most_steps));
  }
  const std::string_view reason = progress.stop_reason == "matched"        ? "the map is matched"
                                  : progress.stop_reason == "out of steps" ? "it has used its steps"
                                  : progress.stop_reason == "finished"     ? "every pass is made"
                                  : progress.stop_reason == "stuck"
                                      ? "it is stuck, far from the map"
                                      : "it no longer improves";
  return formatted("Done: {}. {} steps, computed in {:.2f} s.", reason, with_commas(progress.steps),
                   progress.seconds);
}

std::string App::size_remark() const {
  const Shown& shown = session_.shown();
  if (shown.number("file_width") <= shown.number("read_width") || !settings().get("crop").empty())
    return "";
  return formatted("Scaled down from {}×{} to {}×{}. Working size, under Advanced, changes that.",
                   shown.number("file_width"), shown.number("file_height"),
                   shown.number("read_width"), shown.number("read_height"));
}

std::vector<Control> App::controls() const {
  std::vector<Control> controls = page().controls;
  std::erase_if(controls, [&](const Control& control) {
    const OptionFilter wanted = options_in_use();
    return wanted && !wanted(settings().field(control.setting));
  });
  for (Control& control : controls) {
    const auto offer = [&](const std::string& name) {
      if (std::ranges::count(control.stops, name, &Control::Stop::value) > 0) return;
      const std::size_t count = split(name, kImageSeparator).size();
      control.stops.push_back({name, count > 1 ? formatted("Your {} images", count)
                                               : name.substr(name.find_last_of("/\\") + 1)});
    };
    if (control.style != Control::Style::kChoice) continue;
    for (const auto& [name, file] : files_) {
      const bool usable =
          file.kind == control.setting || (file.kind == "image" && control.setting == "mix-with") ||
          (file.kind == "map" && control.setting == "image" && page().task == "synthesize");
      if (usable && page().task != "train" && std::ranges::count(kPhotoNames, name) == 0)
        offer(name);
    }
    offer(settings().get(control.setting));
  }
  return controls;
}

}  // namespace lowdim::app
