#pragma once

#include <span>

#include "app/widgets/ui.h"

namespace lowdim::app {

// The symmetric logarithm is linear around zero, and so takes both signs.
enum class Scale { kLinear, kLog, kSymmetricLog };

struct Axis {
  const char* label;
  double least;
  double greatest;
  Scale scale = Scale::kLinear;
  bool percent = false;
  bool numbered = true;
  bool inverted = false;
};

// From the least positive value to the greatest, in whole decades.
Axis log_axis(const char* label, std::span<const float> values, bool percent = false);
Axis step_axis(std::span<const float> steps);

// Axes with a grid, which take a place in the layout. For as long as this lives, whatever is drawn
// is clipped to them. Off the screen, it draws nothing.
class Plot {
 public:
  Plot(const Ui& ui, ImVec2 size, const Axis& x, const Axis& y);
  ~Plot();
  Plot(const Plot&) = delete;
  Plot& operator=(const Plot&) = delete;

  bool visible() const { return visible_; }

  void line(std::span<const float> xs, std::span<const float> ys, ImU32 colour);

  // The values stand for equal parts of the horizontal axis.
  void line(std::span<const float> values, ImU32 colour, float weight = 2);
  void bars(std::span<const float> values, ImU32 colour, double fullness = 0.85);

  // Points are x₀, y₀, x₁, y₁, …
  void outline(std::span<const float> points, ImU32 colour);

  // Inside the axes, on the screen.
  ImRect area() const { return area_; }
  ImVec2 to_screen(double x, double y) const;

 private:
  void extend_path(double x, double y) const;

  Axis x_;
  Axis y_;
  ImRect area_;
  bool visible_;
};

struct Key {
  std::string_view label;
  ImU32 colour;
};

// Below a plot.
void legend(const Ui& ui, std::initializer_list<Key> keys, float width);

}  // namespace lowdim::app
