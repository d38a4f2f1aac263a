#include <algorithm>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "app/window.h"
#include "desktop/desktop_shell.h"
#include "desktop/system_letter.h"
#include "lowdim/error.h"
#include "system/terminal.h"

namespace lowdim::desktop {
namespace {

constexpr char kUsage[] = R"(lowdim-app [FILE]... [--SETTING VALUE]...

FILE              images, a bank or a map to open
--SETTING VALUE   as in the page's links: --page edit --image coffee --window 24 --theme dark
--scale X         pixels of the screen to a point [from the display]
--threads N       [one for each core]
--json            print the app's state as a line of JSON after each frame
)";

// Without a vertical sync, frames would come as fast as they can be drawn.
constexpr double kShortestFrame = 1.0 / 60;

struct Arguments {
  std::vector<std::string> files;
  std::vector<std::pair<std::string, std::string>> settings;
  MachineOptions machine;
  float scale = 0;
  bool json = false;
};

void set(const std::string& name, const std::string& value, Arguments& arguments) {
  if (name == "threads") {
    protocol::assign(arguments.machine.fields(), {{name, value}});
  } else if (name == "scale") {
    arguments.scale = std::strtof(value.c_str(), nullptr);
    if (!(arguments.scale >= 1 && arguments.scale <= 4)) {
      throw UsageError("scale", "'{}' is outside 1 to 4", value);
    }
  } else {
    arguments.settings.emplace_back(name, value);
  }
}

Arguments parse(std::span<char*> words) {
  Arguments arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    if (const std::size_t equals = word.find('=');
        word.starts_with("--") && equals != std::string::npos) {
      set(word.substr(2, equals - 2), word.substr(equals + 1), arguments);
    } else if (!word.starts_with("--")) {
      arguments.files.push_back(word);
    } else if (word == "--json") {
      arguments.json = true;
    } else if (++i == words.size()) {
      throw UsageError("", "'{}' needs a value; see 'lowdim-app --help'", word);
    } else {
      set(word.substr(2), words[i], arguments);
    }
  }
  return arguments;
}

// Wayland and macOS count in points already.
float display_scale() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  float dots_per_inch = 96;
  if (driver == "x11" || driver == "windows")
    SDL_GetDisplayDPI(0, nullptr, &dots_per_inch, nullptr);
  return std::clamp(std::floor(2 * dots_per_inch / 96) / 2, 1.0F, 4.0F);
}

void run(const Arguments& arguments) {
  DesktopShell shell(arguments.machine.threads);
  shell.app().configure(arguments.settings);
  shell.open_paths(arguments.files);

  const float scale = arguments.scale > 0 ? arguments.scale : display_scale();
  SDL_Rect screen{0, 0, 1360, 900};
  SDL_GetDisplayUsableBounds(0, &screen);
  // Or Windows would put the title bar above a small screen.
  const bool fills_screen = screen.h < 960 * scale;
  app::Window window(shell.app(), std::min(1360, static_cast<int>(screen.w / scale)),
                     std::min(900, static_cast<int>(screen.h / scale)), scale,
                     SDL_WINDOW_RESIZABLE | (fills_screen ? SDL_WINDOW_MAXIMIZED : 0));
  app::add_fallback_font(system_letter);
  SDL_SetWindowMinimumSize(window.handle(), static_cast<int>(340 * scale),
                           static_cast<int>(400 * scale));
  SDL_GL_SetSwapInterval(1);

  Stopwatch since_frame;
  double due = 0;  // seconds after the last frame
  while (true) {
    const double wait = std::max(due, kShortestFrame) - since_frame.seconds();
    SDL_Event event;
    const int milliseconds =
        std::isinf(wait) ? -1 : std::max(0, static_cast<int>(std::ceil(1000 * wait)));
    for (int got = SDL_WaitEventTimeout(&event, milliseconds); got != 0;
         got = SDL_PollEvent(&event)) {
      if (event.type == SDL_QUIT) return;
      shell.take(event);
      window.take(event);
      due = 0;
    }
    if (since_frame.seconds() < std::max(due, kShortestFrame)) continue;
    since_frame = {};
    due = window.frame([&](app::Ui& ui) { shell.draw_dialog(ui); });
    if (arguments.json) {
      std::puts(to_text(window.describe()).c_str());
      std::fflush(stdout);
    }
  }
}

}  // namespace
}  // namespace lowdim::desktop

int main(int count, char** words) {
  using namespace lowdim;
  prepare_terminal();
  if (count == 2 && std::string_view(words[1]) == "--help")
    return std::fputs(desktop::kUsage, stdout) < 0;
  try {
    const desktop::Arguments arguments = desktop::parse(std::span(words + 1, count - 1));
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) throw Error("there is no display: {}", SDL_GetError());
    // With no display SDL falls back on one that nobody can see.
    if (std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen")
      throw Error("there is no display");
    desktop::run(arguments);
    SDL_Quit();
    return 0;
  } catch (const std::exception& error) {
    report_failure(formatted("lowdim-app: {}", error.what()));
    return dynamic_cast<const UsageError*>(&error) ? 2 : 1;
  }
}
