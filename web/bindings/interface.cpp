// The module that src/canvas.ts loads: the app, with a JavaScript object for its shell.
#include <emscripten/bind.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/fallback_font.h"
#include "app/window.h"
#include "bindings/values.h"

namespace lowdim::web {
namespace {

using emscripten::val;

app::NamedFile named_file(const val& file) {
  return {file["name"].as<std::string>(), std::move(from_value(file["bytes"]).get_binary())};
}

// On a square of two ems, with the pen half an em from its left and its foot.
std::optional<app::Letter> browser_letter(char32_t codepoint, float em) {
  const auto half = static_cast<int>(std::ceil(em / 2));
  app::Letter letter{-half, -3 * half, 4 * half, 4 * half};
  val context = val::global("OffscreenCanvas")
                    .new_(letter.width, letter.height)
                    .call<val>("getContext", val("2d"));
  context.set("font", formatted("{}px system-ui, sans-serif", em));
  const val text = val::global("String").call<val>("fromCodePoint", static_cast<int>(codepoint));
  context.call<void>("fillText", text, -letter.left, -letter.top);
  letter.advance = context.call<val>("measureText", text)["width"].as<float>();
  const Json pixels =
      from_value(context.call<val>("getImageData", 0, 0, letter.width, letter.height)["data"]);
  const Bytes& rgba = pixels.get_binary();
  for (std::size_t at = 3; at < rgba.size(); at += 4) letter.ink.push_back(rgba[at]);
  return letter;
}

// SDL would take the keys of the whole page.
Uint32 start_sdl() {
  SDL_SetHint(SDL_HINT_EMSCRIPTEN_KEYBOARD_ELEMENT, "#canvas");
  SDL_Init(SDL_INIT_VIDEO);
  return 0;
}

class Interface : public app::Shell {
 public:
  Interface(val host, bool embedded, bool draws_in_software)
      : host_(std::move(host)), window_(app_, 300, 150, 1, start_sdl()) {
    app_.surroundings = {.embedded = embedded, .draws_in_software = draws_in_software};
    app::add_fallback_font(browser_letter);
    SDL_AddEventWatch(
        [](void* self, SDL_Event* event) {
          if (event->type != SDL_POLLSENTINEL)
            static_cast<Interface*>(self)->host_.call<void>("wake");
          return 0;
        },
        this);
  }

  void ask_engine(Json request) override { host_.call<void>("askEngine", to_value(request)); }
  bool replace_engine() override {
    host_.call<void>("replaceEngine");
    return true;
  }
  void fetch(const std::string& name) override { host_.call<void>("fetch", name); }
  void forget(const std::string& name) override { host_.call<void>("forget", name); }
  void choose_files() override { host_.call<void>("chooseFiles"); }
  void save_file(const std::string& name, ByteView bytes, const std::string& /*record*/) override {
    host_.call<void>("saveFile", name, to_value(Json::binary(Bytes(bytes.begin(), bytes.end()))));
  }
  void copy_text(const std::string& text) override { host_.call<void>("copyText", text); }
  bool has_links() const override { return true; }
  void copy_link(bool as_embed_code) override { host_.call<void>("copyLink", as_embed_code); }
  void save_figure() override { host_.call<void>("saveFigure"); }
  bool has_camera() const override { return true; }

  double frame() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) window_.take(event);
    return window_.frame();
  }

  void configure(const val& entries) {
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const val& entry : entries)
      pairs.emplace_back(entry[0].as<std::string>(), entry[1].as<std::string>());
    app_.configure(pairs);
  }

  void open_files(const val& list) {
    std::vector<app::NamedFile> files;
    for (const val& file : list) files.push_back(named_file(file));
    app_.open_files(std::move(files));
  }

  void surround(bool dark, bool reduced_motion, bool visible) {
    app_.surroundings.prefers_dark = dark;
    app_.surroundings.reduced_motion = reduced_motion;
    app_.surroundings.visible = visible;
  }

  val panels() const {
    val names = val::array();
    for (const app::Row& row : app::shown_rows(app_)) {
      for (const app::Panel& panel : row.panels) names.call<void>("push", std::string(panel.name));
    }
    return names;
  }

  app::App& app() { return app_; }
  app::Window& window() { return window_; }

 private:
  val host_;
  app::App app_{*this};
  app::Window window_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(interface) {
  using Text = const std::string&;
  emscripten::class_<Interface>("Interface")
      .constructor<val, bool, bool>()
      .function("frame", &Interface::frame)
      .function("configure", &Interface::configure)
      .function("openFiles", &Interface::open_files)
      .function("surround", &Interface::surround)
      .function(
          "update", +[](Interface& self) { self.app().update(); })
      .function(
          "set", +[](Interface& self, Text name, Text value) { self.app().set(name, value); })
      .function(
          "act", +[](Interface& self, Text action) { self.app().act(action); })
      .function(
          "tell", +[](Interface& self, Text text, bool error) { self.app().tell(text, error); })
      .function(
          "receive",
          +[](Interface& self, const val& reply) { self.app().receive(from_value(reply)); })
      .function(
          "supply", +[](Interface& self, const val& file) { self.app().supply(named_file(file)); })
      .function(
          "cannotSupply",
          +[](Interface& self, Text name, Text reason) { self.app().cannot_supply(name, reason); })
      .function(
          "describe", +[](Interface& self) { return to_text(self.window().describe()); })
      .function(
          "resize", +[](Interface& self, int width,
                        int height) { SDL_SetWindowSize(self.window().handle(), width, height); })
      .function(
          "touch",
          +[](Interface& self, float x, float y, bool down) { self.window().touch(x, y, down); })
      .function(
          "scroll", +[](Interface& self, float points) { self.window().scroll(points); })
      .function(
          "pinch", +[](Interface& self, float factor) { self.window().pinch(factor); })
      .function(
          "moveFocus", +[](Interface& self, bool back) { return self.window().move_focus(back); })
      .function(
          "dropFocus", +[](Interface& self) { self.window().drop_focus(); })
      .function(
          "hasInput", +[](Interface& self) { return self.window().has_input(); })
      .function(
          "leastHeight", +[](Interface& self) { return self.window().least_height(); })
      .function("panels", &Interface::panels)
      .function(
          "grabAt", +[](Interface& self, float x,
                        float y) { return static_cast<int>(self.window().grab_at(x, y)); })
      .function("renewGraphics", +[](Interface& self) { self.window().renew_graphics(); });
}

}  // namespace lowdim::web

// SDL looks up only what it can do without. Emscripten's own version would link all of WebGL.
extern "C" void* eglGetProcAddress(const char* /*name*/) { return nullptr; }
