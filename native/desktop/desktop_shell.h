#pragma once

#include <SDL.h>

#include "app/app.h"
#include "desktop/file_dialog.h"
#include "desktop/worker.h"
#include "protocol/engine.h"

namespace lowdim::desktop {

// The engine, files and dialogs each have a thread, and answer through SDL's queue of events.
class DesktopShell : public app::Shell {
 public:
  explicit DesktopShell(int threads);

  app::App& app() { return app_; }

  // Answers, dropped files and Ctrl+O and Ctrl+V.
  void take(const SDL_Event& event);

  void open_paths(std::vector<std::string> paths);

  // The app's own file dialog, while it is open.
  void draw_dialog(app::Ui& ui);

  void ask_engine(Json request) override;
  bool replace_engine() override { return false; }
  void fetch(const std::string& name) override;
  void choose_files() override;
  void save_file(const std::string& name, ByteView bytes, const std::string& record) override;
  void copy_text(const std::string& text) override;

 private:
  using UsePaths = std::function<void(const std::vector<std::string>& paths)>;

  // From any thread.
  void on_interface(std::function<void()> work) const;
  void telling_errors(Worker& worker, std::function<void()> work);

  void paste();

  // `use` is called on the thread of the dialogs.
  void ask_for_files(FileQuestion question, UsePaths use);

  Uint32 answer_event_ = SDL_RegisterEvents(1);
  protocol::Engine engine_;
  app::App app_{*this};
  std::vector<std::string> dropped_;
  std::optional<FileDialog> dialog_;
  UsePaths use_dialog_answer_;
  Path dialog_folder_ = ".";
  Worker engine_thread_;
  Worker file_thread_;
  Worker dialog_thread_;
};

}  // namespace lowdim::desktop
