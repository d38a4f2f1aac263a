#pragma once

#include <SDL.h>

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

  // Draws, and returns the seconds until it wants to again if nothing happens: infinity when idle.
  double frame();

  // After the graphics context was lost and has come back.
  void renew_graphics();

  // The state, in words and numbers, for HTML controls, links and scripts.
  Json describe() const;

 private:
  void begin_frame();
  float take_pinch();

  App& app_;
  float scale_;
  SDL_Window* window_ = nullptr;
  SDL_GLContext context_ = nullptr;
  std::unique_ptr<Renderer> renderer_;
  Ui ui_;
  bool advanced_ = false;
  float content_height_ = 0;
  float scroll_ = 0;
  float pinch_ = 1;
  int frames_owed_ = 2;  // ImGui settles a frame after what changes it
  int frames_ = 0;
  ImU32 scaled_events_ = 0;
};

}  // namespace lowdim::app
