#pragma once

#include <string>
#include <variant>
#include <vector>

#include "views/colours.h"
#include "views/lettering.h"

namespace lowdim {

// Pictures, text and lines on white, which can be rendered at any size. Lengths are in points,
// which are pixels at a zoom of one.
struct Drawing {
  // Grey or colour, from 0 to 1. It fills its area.
  struct Picture {
    Image image;
  };

  // `anchor` is the share of it that lies left of its area, whose width is not used.
  struct Text {
    std::string text;
    Colour colour;
    Weight weight = Weight::kRegular;
    float anchor = 0;
  };

  // (x₀, y₀, x₁, y₁, …) from the top left of its area, outside which nothing is drawn.
  struct Points {
    std::vector<float> points;
    Colour colour;
    bool joined = true;
  };

  struct Mark {
    Rectangle area;
    std::variant<Picture, Text, Points> content;
  };

  Drawing() = default;
  explicit Drawing(Size blank) : size(blank) {}
  Drawing(const Image& picture, Size shown);
  Drawing(const Image& picture);  // NOLINT(*-explicit-*): a picture is the simplest drawing.

  void place(const Drawing& part, int left, int top);
  void fill(const Rectangle& area, const Colour& colour);

  Size size;
  std::vector<Mark> marks;

  // The numbers behind its plots, as lines of comma-separated values under kPlottedColumns.
  std::string plotted;
};

inline constexpr std::string_view kPlottedColumns = "plot,series,x axis,y axis,x,y\n";

Image rendered(const Drawing& drawing, float zoom);

}  // namespace lowdim
