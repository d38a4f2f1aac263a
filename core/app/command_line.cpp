#include <algorithm>

#include "app/settings.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

std::string path_word(const std::string& name) {
  if (std::ranges::count(kPhotoNames, name) > 0) return formatted("assets/photos/{}.png", name);
  return shell_quoted(name.starts_with('-') ? "./" + name : name);
}

}  // namespace

std::string shell_quoted(std::string_view word) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("+-./_").find(letter) != std::string::npos;
  };
  if (std::ranges::all_of(word, plain)) return std::string(word);
  std::string result = "'";
  for (const char letter : word) result += letter == '\'' ? "'\\''" : std::string(1, letter);
  return result + "'";
}

std::string output_stem(const Settings& settings, std::string_view what) {
  if (what == "bank") return "bank";
  std::string name = settings.images().front();
  name.erase(0, name.find_last_of("/\\") + 1);
  return formatted("{}-{}", name.substr(0, name.rfind('.')),
                   what == "image" ? settings.page().command : what);
}

std::string command_line(const Settings& settings, OptionFilter wanted) {
  const Page& page = settings.page();
  std::string line = formatted("lowdim {}", page.command);
  const bool trains = page.command == "train";
  if (page.command == "denoise" && settings.number("add-noise") > 0) {
    // The command adds no noise, so it takes the image that the page saves.
    line += " " + path_word(output_stem(settings, "noisy") + ".npy");
    wanted = [](const Field& field) { return field.about.group == Field::Group::kJob; };
  } else if (!trains || !settings.get("image").empty()) {
    for (const std::string& name : settings.images()) line += " " + path_word(name);
  }
  for (const auto& [name, value] : settings.job_options(wanted)) {
    if (name == "mix-with" && !settings.mixes()) continue;
    if (settings.field(name).kind == Field::Kind::kSwitch) {
      line += formatted(" --{}{}", value == "true" ? "" : "no-", name);
    } else {
      line += formatted(" --{} {}", name, path_word(value));
    }
  }
  return line + " -o " + path_word(trains ? "bank.npz" : output_stem(settings, "image") + ".png");
}

}  // namespace lowdim::app
