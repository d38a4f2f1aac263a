#include <algorithm>

#include "app/settings.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

std::string path_word(const std::string& name) {
  return shell_quoted(name.starts_with('-') ? "./" + name : name);
}

// One command, after those that make the banks that it needs.
std::string command(std::string_view name, const std::vector<std::string>& inputs,
                    const Values& options, const Settings& settings, const std::string& output) {
  std::string before;
  std::string line = formatted("lowdim {}", name);
  for (const std::string& input : inputs) line += " " + path_word(input);
  for (auto [option, value] : options) {
    if (option == "mix-with" && !settings.mixes()) continue;
    if (is_learned_bank(value)) {
      before += command_line(learning_of(value)) + " && ";
      value = "bank.npz";
    }
    line += settings.field(option).kind == Field::Kind::kSwitch
                ? formatted(" --{}{}", value == "true" ? "" : "no-", option)
                : formatted(" --{} {}", option, path_word(value));
  }
  return before + line + " -o " + path_word(output);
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

std::string command_line(const Settings& settings) {
  const std::string_view name = settings.restores() ? "restore" : settings.page().command;
  if (name == "train") {
    const bool builtin = settings.get("image").empty();
    return command(name, builtin ? std::vector<std::string>() : settings.images(),
                   settings.job_options(), settings, "bank.npz");
  }
  const std::string_view extension = settings.input().fits_png ? ".png" : ".tif";
  const auto output = [&](std::string_view what) {
    return output_stem(settings, what).append(extension);
  };
  if (name == "denoise" && settings.number("add-noise") > 0) {
    Values noising = settings.job_options(Field::Group::kReading);
    noising["add-noise"] = settings.get("add-noise");
    return command("convert", settings.images(), noising, settings, output("noisy")) + " && " +
           command(name, {output("noisy")}, settings.job_options(Field::Group::kJob), settings,
                   output("image"));
  }
  return command(name, settings.images(), settings.whole_options(), settings,
                 output(settings.restores() ? "restored" : "image"));
}

}  // namespace lowdim::app
