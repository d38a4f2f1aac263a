#include "desktop/desktop_shell.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "lowdim/format.h"
#include "system/files.h"
#include "system/memory.h"
#include "system/photos.h"

namespace lowdim::desktop {
namespace {

Bytes content_of(const std::string& name) {
  const File file =
      std::ranges::contains(app::kPhotoNames, name) ? builtin_photo(name) : open_file(name);
  return {std::from_range, file.bytes()};
}

// The file that was offered as `name`, in the format of the name that the user typed.
Bytes in_format_of(const Path& path, const Path& name, Bytes bytes, const std::string& record) {
  const std::string offered = extension_of(name);
  const std::string typed = extension_of(path);
  if (typed == offered || typed.empty()) return bytes;
  if (offered == ".npz" || offered == ".jpg") {
    if (offered == ".jpg" && typed == ".jpeg") return bytes;
    throw Error("'{}' was not saved: this file's name must end in {}", path.string(), offered);
  }
  const ImageFormat format = format_of(path.string());
  Image image = read_image(std::move(bytes));
  image.record = record;
  return write_image(std::move(image), {format});
}

std::string taken_from_sdl(char* text) {
  std::string copy = text;
  SDL_free(text);
  return copy;
}

}  // namespace

DesktopShell::DesktopShell(int threads) : engine_(threads, memory_limit()) {}

void DesktopShell::on_interface(std::function<void()> work) const {
  SDL_Event event{};
  event.type = answer_event_;
  event.user.data1 = new std::function<void()>(std::move(work));
  SDL_PushEvent(&event);
}

void DesktopShell::telling_errors(Worker& worker, std::function<void()> work) {
  worker.post([this, work = std::move(work)] {
    try {
      work();
    } catch (const std::exception& error) {
      on_interface([this, text = std::string(error.what())] { app_.tell(text, true); });
    }
  });
}

void DesktopShell::take(const SDL_Event& event) {
  if (event.type == answer_event_) {
    const std::unique_ptr<std::function<void()>> work(
        static_cast<std::function<void()>*>(event.user.data1));
    (*work)();
  } else if (event.type == SDL_DROPFILE) {
    dropped_.push_back(taken_from_sdl(event.drop.file));
  } else if (event.type == SDL_DROPCOMPLETE) {
    open_paths(std::exchange(dropped_, {}));
  } else if (event.type == SDL_KEYDOWN && !dialog_ &&
             (event.key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
    if (event.key.keysym.sym == SDLK_o) choose_files();
    if (event.key.keysym.sym == SDLK_v) paste();
  }
}

void DesktopShell::paste() {
  std::vector paths = copied_files(taken_from_sdl(SDL_GetClipboardText()));
  if (paths.empty())
    return app_.tell("the clipboard names no file; copy the image's file, not its pixels", true);
  open_paths(std::move(paths));
}

void DesktopShell::open_paths(std::vector<std::string> paths) {
  if (paths.empty()) return;
  telling_errors(file_thread_, [this, paths = std::move(paths)] {
    std::vector<app::NamedFile> files;
    for (const std::string& path : paths) files.push_back({path, content_of(path)});
    on_interface([this, files = std::move(files)]() mutable { app_.open_files(std::move(files)); });
  });
}

void DesktopShell::ask_engine(Json request) {
  engine_thread_.post([this, request = std::move(request)] {
    on_interface([this, reply = engine_.answer(request)] { app_.receive(reply); });
  });
}

void DesktopShell::fetch(const std::string& name) {
  file_thread_.post([this, name] {
    try {
      on_interface([this, name, bytes = content_of(name)]() mutable {
        app_.supply({name, std::move(bytes)});
      });
    } catch (const std::exception& error) {
      on_interface(
          [this, name, text = std::string(error.what())] { app_.cannot_supply(name, text); });
    }
  });
}

void DesktopShell::ask_for_files(FileQuestion question, UsePaths use) {
  telling_errors(dialog_thread_, [this, question = std::move(question), use = std::move(use)] {
    if (const std::optional paths = ask_in_system_dialog(question)) return use(*paths);
    on_interface([this, question, use] {
      dialog_.emplace(question, dialog_folder_);
      use_dialog_answer_ = use;
    });
  });
}

void DesktopShell::draw_dialog(app::Ui& ui) {
  if (!dialog_) return;
  std::optional paths = dialog_->draw(ui);
  if (!paths) return;
  dialog_folder_ = dialog_->folder();
  dialog_.reset();
  telling_errors(dialog_thread_, [use = std::exchange(use_dialog_answer_, {}),
                                  paths = std::move(*paths)] { use(paths); });
}

void DesktopShell::choose_files() {
  ask_for_files({"Open images, a bank or a map", std::nullopt},
                [this](const std::vector<std::string>& paths) { open_paths(paths); });
}

void DesktopShell::save_file(const std::string& name, ByteView bytes, const std::string& record) {
  ask_for_files({"Save", name}, [this, name, record, bytes = Bytes(std::from_range, bytes)](
                                    const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      write_file(path, in_format_of(path, name, bytes, record));
      on_interface([this, path] { app_.tell(formatted("Saved '{}'", path)); });
    }
  });
}

void DesktopShell::copy_text(const std::string& text) {
  const bool copied = SDL_SetClipboardText(text.c_str()) == 0;
  app_.tell(formatted("{}: {}", copied ? "Copied" : "This could not be copied", text), !copied);
}

}  // namespace lowdim::desktop
