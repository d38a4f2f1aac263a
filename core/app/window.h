#pragma once

#include <SDL.h>

#include <functional>
#include <memory>

#include "app/scene.h"

namespace lowdim::app {

// The app in an SDL window, which in a browser is the page's canvas. It draws only when asked.
class Window {
 public:
  // Sizes are in points. `scale` is how many of SDL's units make one.
  Window(App& app, int width, int height, float scale, Uint32 flags);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  SDL_Window* handle() const { return window_; }

  void take(const SDL_Event& event);

  // Input that SDL does not give. The pointer is a finger.
  void touch(float x, float y, bool down);
  void scroll(float points) { scroll_ += points; }
  void pinch(float factor) { pinch_ *= factor; }
  Region::Grab grab_at(float x, float y) const;

  // Tab. Past the last region, or back past the first, none has the keyboard and it returns false.
  bool move_focus(bool backwards);
  void drop_focus();

  // Whether some input waits for a frame. ImGui takes a press and its release in one each.
  bool has_input() const { return !GImGui->InputEventsQueue.empty(); }

  // An embedded figure shrinks to fit the window. This is how far it can, once it has to.
  float least_height() const { return least_height_; }

  // Draws, and returns the seconds until it wants to again if nothing happens: infinity when idle.
  // `overlay` may draw over the page.
  double frame(const std::function<void(Ui&)>& overlay = {});

  // After the graphics context was lost and has come back.
  void renew_graphics();

  // The state, in words and numbers, for HTML controls, links and scripts.
  Json describe() const;

 private:
  void begin_frame();
  float take_pinch();
  bool take_page_key(const SDL_Keysym& key);
  Scene scene_in(Ui& ui, float tallest, float pinch);
  float figure_height(float tallest);
  float fit_figure();

  App& app_;
  float scale_;
  SDL_Window* window_ = nullptr;
  SDL_GLContext context_ = nullptr;
  std::unique_ptr<Renderer> renderer_;
  Ui ui_;
  bool advanced_ = false;
  const Page* page_ = nullptr;  // of the last frame
  float content_height_ = 0;    // of an embedded figure that has all the room it wants
  float least_height_ = 0;
  float scroll_ = 0;
  float pinch_ = 1;
  int frames_owed_ = 2;  // ImGui settles a frame after what changes it
  int frames_ = 0;
  ImU32 scaled_events_ = 0;
};

}  // namespace lowdim::app
