#include "system/choosing.h"

#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>

#include "lowdim/error.h"

namespace lowdim {
namespace {

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (!line.empty()) lines.emplace_back(line);
    text.remove_prefix(line.empty() ? 1 : line.size());
  }
  return lines;
}

std::string for_shell(std::string_view word) {
  std::string result = "'";
  for (const char letter : word) result += letter == '\'' ? "'\\''" : std::string(1, letter);
  return result + "'";
}

// File managers copy paths, or file: URIs.
std::string path_of(const std::string& line) {
  if (!line.starts_with("file://")) return line;
  std::string path;
  for (std::size_t at = std::string_view("file://").size(); at < line.size(); ++at) {
    const bool escape = line[at] == '%' && at + 2 < line.size();
    path += escape ? static_cast<char>(std::strtol(line.substr(at + 1, 2).c_str(), nullptr, 16))
                   : line[at];
    if (escape) at += 2;
  }
  return path;
}

}  // namespace

// The dialog is zenity's, which most Linux desktops come with.
std::optional<std::vector<std::string>> ask_in_system_dialog(const FileQuestion& question) {
  constexpr int kNotFound = 127;
  const std::string command =
      formatted("zenity --file-selection --title={} {} 2>/dev/null", for_shell(question.title),
                question.name_to_save
                    ? "--save --confirm-overwrite --filename=" + for_shell(*question.name_to_save)
                    : "--multiple --separator='\n'");
  std::FILE* pipe = popen(command.c_str(), "r");
  if (!pipe) throw Error("the file dialog could not be started");
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  const int status = pclose(pipe);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) return std::nullopt;
  return lines_of(output);
}

std::vector<std::string> copied_files(std::string_view clipboard) {
  std::vector paths = lines_of(clipboard);
  for (std::string& path : paths) path = path_of(path);
  return paths;
}

}  // namespace lowdim
