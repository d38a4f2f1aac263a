#include <algorithm>
#include <format>

#include "app/settings.h"

namespace lowdim::app {
namespace {

std::string path_word(const std::string& name) {
  if (std::ranges::count(kPhotoNames, name) > 0) return std::format("assets/photos/{}.png", name);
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
  return std::format("{}-{}", name.substr(0, name.rfind('.')),
                     what == "image" ? settings.page().command : what);
}

std::string command_line(const Settings& settings, unsigned groups) {
  const Page& page = settings.page();
  std::string line = std::format("lowdim {}", page.command);
  const bool trains = page.command == "train";
  if (page.command == "denoise" && settings.number("add-noise") > 0) {
    // The command adds no noise, so it takes the image that the page saves.
    line += " " + path_word(output_stem(settings, "noisy") + ".npy");
    groups = Option::kDenoising;
  } else if (!trains || !settings.get("image").empty()) {
    for (const std::string& name : settings.images()) line += " " + path_word(name);
  }
  if (settings.mixes()) line += " --mix-with " + path_word(settings.get("mix-with"));
  for (const auto& [name, value] : settings.job_options(groups)) {
    if (find_option(name).kind == Option::Kind::kSwitch) {
      line += std::format(" --{}{}", value == "true" ? "" : "no-", name);
    } else {
      line += std::format(" --{} {}", name, path_word(value));
    }
  }
  return line + " -o " + path_word(trains ? "bank.npz" : output_stem(settings, "image") + ".png");
}

}  // namespace lowdim::app
