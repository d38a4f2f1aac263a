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

std::string quoted_list(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNamed = 3;
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == kMostNamed) return formatted("{} and {} more", list, names.size() - i);
    list += formatted("{}'{}'", i == 0 ? "" : i + 1 == names.size() ? " and " : ", ", names[i]);
  }
  return list;
}

std::string capitalized(std::string_view text) {
  std::string result(text);
  if (!result.empty())
    result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return result;
}

// The author of an embedded figure knows an option by its name, and a user by its control's label.
std::string App::in_page_words(std::string text) const {
  for (const Field& option : page().options()) {
    const std::string name = protocol::with_hyphens(option.about.name);
    const auto control = std::ranges::find(page().controls, name, &Control::setting);
    const bool labelled = control != page().controls.end() && !surroundings.embedded;
    const std::string words = labelled ? formatted("\"{}\"", control->label) : name;
    const std::string marked = "{" + name + "}";
    for (std::size_t at = 0; (at = text.find(marked, at)) != std::string::npos;) {
      text.replace(at, marked.size(), words);
    }
  }
  return text;
}

std::string App::status() const {
  const Progress& progress = session_.progress();
  const std::string steps = with_commas(progress.steps);
  if (!session_.failure().empty()) return formatted("Stopped: {}.", failure());
  if (unlearned_bank())
    return running_ ? formatted("Learning the bank: step {}", steps) : "Loading…";
  if (saves_whole()) {
    const auto [width, height] = settings().input().size;
    const int share = running_ ? 100 * progress.steps / std::max(progress.most_steps, 1) : 0;
    return formatted("Working on all {}×{} pixels, to save them: {}%", width, height, share);
  }
  if (preparing()) {
    return session_.shown().empty() ? "Loading…"
           : session_.following()   ? "Following…"
                                    : "Starting again…";
  }
  if (!page().has_steps) return "Ready.";
  if (settings().is_live()) {
    if (session_.paused()) return "Paused, and the camera is off.";
    return formatted("Live: {:.0f} frames a second, {} from each one's map.", session_.frame_rate(),
                     percent(session_.shown().number("map_mismatch")));
  }
  if (!progress.done) {
    return formatted("{} {} of at most {}{}", session_.running() ? "Step" : "Paused at step", steps,
                     with_commas(progress.most_steps),
                     saves_.empty() ? "" : ". It is saved when it is done, or paused.");
  }
  const std::string_view reason = progress.stop_reason == "matched"        ? "the map is matched"
                                  : progress.stop_reason == "out of steps" ? "it has used its steps"
                                  : progress.stop_reason == "finished"     ? "every pass is made"
                                  : progress.stop_reason == "stuck"
                                      ? "it is stuck, far from the map"
                                      : "it no longer improves";
  return formatted("Done: {}. {} steps, computed in {:.2f} s.", reason, steps, progress.seconds);
}

std::vector<std::string> App::remarks() const {
  const Shown& shown = session_.shown();
  std::vector<std::string> remarks;
  if (shown.empty()) return remarks;
  if (page().remark) remarks.push_back(page().remark(shown, settings()));

  const double black = shown.number("black");
  const double white = shown.number("white", 1);
  if (black == 0 && white > 0 && white < 1) {
    remarks.push_back(
        formatted("The picture is dim, so it is shown {:.2g} times as bright. What is saved is not "
                  "brightened.",
                  1 / white));
  } else if (black != 0 || white > 1) {
    remarks.push_back(formatted("Values from {} to {} are shown as black to white.",
                                short_number(black), short_number(white)));
  }

  const bool smaller = settings().is_scaled_down() && settings().get("crop").empty() &&
                       shown.numbers().contains("read_width");
  if (smaller && !surroundings.embedded && !settings().is_live()) {
    const auto [width, height] = settings().input().size;
    const std::string part =
        formatted("{}×{}", shown.number("read_width"), shown.number("read_height"));
    remarks.push_back(
        (settings().on("detail")
             ? formatted("This is the middle {} of {}×{} pixels.", part, width, height)
             : formatted("Scaled down from {}×{} to {}.", width, height, part)) +
        (settings().saves_whole() ? " Save gives the full size."
                                  : " Working size, under Advanced, changes that."));
  }
  std::erase(remarks, "");
  return remarks;
}

}  // namespace lowdim::app
