#pragma once

#include "app/scene.h"

namespace lowdim::app {

struct Layer {
  std::string_view picture{};
  Paint paint{};
  bool of_windows = false;  // it has a texel for each window, not for each pixel
};

struct ImageView {
  Layer layer;
  Layer overlay{};            // drawn on a dimmed `layer`
  bool compares = false;      // with the original, as the setting `compare` asks
  bool drags_window = false;  // a finger moves the window, and does not scroll the page
};

// As wide as it may be, for the image's shape and the scene's height.
float image_width(const Scene& scene, float width);
float image_height(const Scene& scene, float width);

// All views share the settings' zoom and pan, and mark the window that is pointed at.
void image_view(Scene& scene, const std::string& name, const ImageView& view, float width);

// A square picture that neither zooms nor is pointed at.
void tile(Scene& scene, std::string_view picture, const Paint& paint, const ImRect& area);

// The colours of a paint, between what they mean.
void ramp_legend(Scene& scene, Paint::Kind kind, std::string_view low, std::string_view high,
                 float width);

}  // namespace lowdim::app
