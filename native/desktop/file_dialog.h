#pragma once

#include <array>

#include "app/widgets/ui.h"
#include "system/choosing.h"
#include "system/files.h"

namespace lowdim::desktop {

// A file dialog inside the app's window, for a system that has none of its own.
class FileDialog {
 public:
  FileDialog(FileQuestion question, const Path& folder);

  // Draws it over the page. Once the user has answered, it returns their paths, or none if they
  // cancelled.
  std::optional<std::vector<std::string>> draw(app::Ui& ui);

  const Path& folder() const { return folder_; }

 private:
  struct Entry {
    std::string name;
    bool is_folder;
    bool selected = false;
  };

  void enter(const Path& folder);
  void set_name(const std::string& name);
  void select(int index);
  void accept();

  void draw_content(app::Ui& ui);
  void draw_places(app::Ui& ui);
  void draw_entries(app::Ui& ui, float height);
  void draw_name(app::Ui& ui);
  void draw_buttons(app::Ui& ui);

  FileQuestion question_;
  Path folder_;
  std::vector<Entry> entries_;
  int anchor_ = 0;                 // where a range that is selected with Shift starts
  std::array<char, 4096> name_{};  // as it is typed
  bool focus_name_ = true;
  std::string remark_;
  Path to_replace_;  // The user has been asked about this one.
  std::optional<std::vector<std::string>> answer_;
};

}  // namespace lowdim::desktop
