#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The system's ways for the user to choose files.
namespace lowdim {

struct FileQuestion {
  std::string title;
  std::optional<std::string> name_to_save;  // Without one, any number of files are to be opened.
};

// Shows the system's file dialog and waits. No paths mean that the user cancelled, and nullopt that
// the system has no dialog.
std::optional<std::vector<std::string>> ask_in_system_dialog(const FileQuestion& question);

// The files that the user has copied, given the clipboard's text.
std::vector<std::string> copied_files(std::string_view clipboard);

}  // namespace lowdim
