#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <deque>
#include <map>

#include "app/shown.h"

namespace lowdim::app {

// How a picture's values become colours.
struct Paint {
  enum class Kind { kPlain, kSigned, kHeat, kLogHeat, kEllipses };

  Kind kind = Kind::kPlain;
  float low = 0;
  float high = 1;
};

// Draws pictures of floats among ImGui's own drawing, through the programs in shaders/.
class Renderer {
 public:
  explicit Renderer(std::string_view glsl_version);
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  // Frees the textures that the last frame did not use.
  void begin_frame();

  // The `texels` of the picture fill `area` of the current window.
  void draw(const Picture& picture, const Paint& paint, const ImRect& area, const ImRect& texels);
  void draw(const Picture& picture, const Paint& paint, const ImRect& area);

  // The colours of a paint, from low on the left to high on the right.
  void draw_ramp(Paint::Kind kind, const ImRect& area);

 private:
  struct Texture {
    unsigned name;
    bool used;
  };

  struct Quad {
    const Renderer* renderer;
    unsigned texture;
    Paint paint;
    ImRect area;
    ImRect texels;
  };

  void add(const Quad& quad);
  void render(const Quad& quad, const ImVec4& clip) const;

  unsigned picture_program_;
  unsigned ellipse_program_;
  unsigned vertex_array_ = 0;
  unsigned signed_ramp_;
  unsigned heat_ramp_;
  std::map<std::uint64_t, Texture> textures_;
  std::deque<Quad> quads_;  // of this frame; ImGui holds their addresses
};

}  // namespace lowdim::app
