#include "desktop/dialogs.h"

#include <sys/wait.h>

#include <cstdio>

#include "app/settings.h"
#include "lowdim/error.h"

namespace lowdim::desktop {
namespace {

std::vector<std::string> ask(const std::string& arguments) {
  constexpr int kNotFound = 127;
  const std::string command = "zenity --file-selection " + arguments + " 2>/dev/null";
  std::FILE* pipe = popen(command.c_str(), "r");
  if (!pipe) throw Error("the file dialog could not be started");
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  const int status = pclose(pipe);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) {
    throw Error("file dialogs need the program 'zenity', which is not installed");
  }
  return app::split(output, '\n');
}

}  // namespace

std::vector<std::string> ask_what_to_open() {
  return ask("--multiple --separator='\n' --title='Open images, a bank or a map'");
}

std::vector<std::string> ask_where_to_save(const std::string& suggestion) {
  return ask("--save --confirm-overwrite --filename=" + app::shell_quoted(suggestion));
}

}  // namespace lowdim::desktop
