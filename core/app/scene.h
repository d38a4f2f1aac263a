#pragma once

#include "app/app.h"
#include "app/renderer.h"
#include "app/widgets/ui.h"

namespace lowdim::app {

// What a panel draws with and from, for one frame.
struct Scene {
  App& app;
  Ui& ui;
  Renderer& renderer;
  const Shown& shown;
  Settings& settings;

  float tallest;  // that a picture may be
  float pinch;    // the factor by which the user asked to zoom, at the pointer
  std::optional<std::pair<double, double>> pointed{};  // in shares of the image
  std::string action{};  // is taken when the frame is drawn, since it may turn the page
};

// In the app, the page's rows, of which some may be empty. In an embedded figure, the panels that
// its author names, in that order, or else the main rows.
std::vector<Row> shown_rows(const App& app);

// The whole app, or the panels alone if it is embedded. `advanced` is whether those controls show.
void draw_app(Scene& scene, bool& advanced);

void draw_controls(Scene& scene, float width, bool& advanced);

}  // namespace lowdim::app
