#include "views/plot.h"

#include <algorithm>
#include <cmath>

#include "lowdim/format.h"
#include "views/layout.h"
#include "views/lettering.h"

namespace lowdim {
namespace {

constexpr Colour kGridColour{0.90F, 0.90F, 0.92F};
constexpr int kTextHeight = 15;
constexpr int kLeftMargin = 38;
constexpr int kRightMargin = 18;

void blend(Image& picture, int y, int x, const Colour& colour, float opacity) {
  if (y < 0 || y >= picture.height || x < 0 || x >= picture.width) return;
  for (int channel = 0; channel < 3; ++channel) {
    picture.at(y, x, channel) = std::lerp(picture.at(y, x, channel), colour[channel], opacity);
  }
}

void draw_dot(Image& picture, float x, float y, float radius, const Colour& colour, float opacity) {
  if (std::abs(x) > 1e4F || std::abs(y) > 1e4F) return;
  for (int row = static_cast<int>(y - radius) - 1; row <= y + radius + 1; ++row) {
    for (int column = static_cast<int>(x - radius) - 1; column <= x + radius + 1; ++column) {
      const float cover = radius + 0.5F - std::hypot(column - x, row - y);
      blend(picture, row, column, colour, opacity * std::clamp(cover, 0.0F, 1.0F));
    }
  }
}

// `anchor` is the share of the text that lies left of x.
void draw_text(Image& picture, int x, int y, float anchor, std::string_view text,
               const Colour& colour) {
  const Image ink = lettering(text, kTextHeight);
  const int left = x - static_cast<int>(anchor * ink.width);
  for (int row = 0; row < ink.height; ++row) {
    for (int column = 0; column < ink.width; ++column) {
      blend(picture, y + row, left + column, colour, ink.at(row, column));
    }
  }
}

std::vector<float> ticks(const Axis& axis) {
  std::vector<float> values;
  for (int i = static_cast<int>(std::ceil(axis.low / axis.tick - 1e-3F));
       i * axis.tick <= axis.high + 1e-3F * axis.tick; ++i) {
    values.push_back(i * axis.tick);
  }
  return values;
}

}  // namespace

void draw_line(Image& picture, std::span<const float> points, const Colour& colour) {
  for (std::size_t i = 2; i < points.size(); i += 2) {
    const float length = std::hypot(points[i] - points[i - 2], points[i + 1] - points[i - 1]);
    const int dots = 1 + static_cast<int>(2 * std::min(length, 1e4F));
    for (int dot = 0; dot < dots; ++dot) {
      const float share = static_cast<float>(dot) / dots;
      draw_dot(picture, std::lerp(points[i - 2], points[i], share),
               std::lerp(points[i - 1], points[i + 1], share), 0.8F, colour, 0.7F);
    }
  }
}

std::vector<float> along(const Axis& axis, std::span<const float> values) {
  std::vector<float> points;
  for (std::size_t i = 0; i < values.size(); ++i) {
    points.push_back(std::lerp(axis.low, axis.high, (i + 0.5F) / values.size()));
    points.push_back(values[i]);
  }
  return points;
}

Image plot(int width, int height, const Axis& x, const Axis& y, const std::vector<Series>& series) {
  constexpr int kTop = kTextHeight + 10;
  Image field = white(width - kLeftMargin - kRightMargin, height - kTop - 2 * kTextHeight - 6);
  Image whole = white(width, height);
  const auto column = [&](float value) {
    return (value - x.low) / (x.high - x.low) * (field.width - 1);
  };
  const auto row = [&](float value) {
    return (y.high - value) / (y.high - y.low) * (field.height - 1);
  };
  for (const float value : ticks(x)) {
    const auto at = static_cast<int>(std::lround(column(value)));
    for (int t = 0; t < field.height; ++t) blend(field, t, at, kGridColour, 1);
    draw_text(whole, kLeftMargin + at, kTop + field.height + 3, 0.5F, formatted("{:g}", value),
              kInk);
  }
  for (const float value : ticks(y)) {
    const auto at = static_cast<int>(std::lround(row(value)));
    for (int t = 0; t < field.width; ++t) blend(field, at, t, kGridColour, 1);
    draw_text(whole, kLeftMargin - 4, kTop + at - kTextHeight / 2, 1, formatted("{:g}", value),
              kInk);
  }
  draw_text(whole, 0, 0, 0, y.label, kInk);
  draw_text(whole, kLeftMargin + field.width / 2, height - kTextHeight, 0.5F, x.label, kInk);

  int legend_row = 3;
  for (Series drawn : series) {
    for (std::size_t i = 0; i < drawn.points.size(); i += 2) {
      drawn.points[i] = column(drawn.points[i]);
      drawn.points[i + 1] = row(drawn.points[i + 1]);
      if (drawn.style == Series::Style::kDots) {
        draw_dot(field, drawn.points[i], drawn.points[i + 1], 1.6F, drawn.colour, 0.55F);
      }
    }
    if (drawn.style == Series::Style::kLine) draw_line(field, drawn.points, drawn.colour);
    if (drawn.name.empty()) continue;
    draw_text(field, field.width - 4, legend_row, 1, drawn.name, drawn.colour);
    legend_row += kTextHeight + 1;
  }
  paste(field, kLeftMargin, kTop, whole);
  return whole;
}

}  // namespace lowdim
