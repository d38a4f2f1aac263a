#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace lowdim::app {

struct Palette {
  ImU32 page;
  ImU32 card;
  ImU32 well;  // behind a picture, and under a control
  ImU32 line;
  ImU32 text;
  ImU32 muted;
  ImU32 accent;
  ImU32 on_accent;
  ImU32 warm;  // the second colour of a plot, and the window
  ImU32 error;
};

struct Font {
  ImFont* face;
  float size;
};

struct Fonts {
  Font body;
  Font small;
  Font strong;
  Font title;
};

// Something that can be used, and where it is on the screen.
struct Region {
  // Which drags of a finger are its own, and so do not scroll the page.
  enum class Grab { kNone, kAcross, kAll };

  std::string name;
  ImRect area;
  Grab grab;
};

// What all widgets share. Lengths are in points, which are CSS pixels in a browser.
struct Ui {
  Palette colours{};
  Fonts fonts{};
  float density = 1;  // pixels of the screen to a point
  float tallest_plot = std::numeric_limits<float>::infinity();
  std::string wanted_focus;  // a region, which takes the keyboard when it is next drawn

  // Of this frame.
  std::vector<Region> regions;
  std::string focused;
  double next_frame = std::numeric_limits<double>::infinity();  // in seconds from now

  void wake_in(double seconds) { next_frame = std::min(next_frame, seconds); }

  // On a whole pixel of the screen.
  ImVec2 snapped(ImVec2 point) const {
    return ImFloor(point * density + ImVec2(0.5F, 0.5F)) / density;
  }
};

Fonts load_fonts();
void set_density(Ui& ui, float density);

// Also styles ImGui.
void set_theme(Ui& ui, bool dark);

ImU32 faded(ImU32 colour, float opacity);

}  // namespace lowdim::app
