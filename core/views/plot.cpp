#include "views/plot.h"

#include <algorithm>
#include <cmath>

#include "lowdim/format.h"

namespace lowdim {
namespace {

constexpr Colour kGridColour{0.90F, 0.90F, 0.92F};
constexpr int kTextHeight = 15;
constexpr int kLeftMargin = 38;
constexpr int kRightMargin = 18;
constexpr int kTopMargin = kTextHeight + 10;

std::vector<float> ticks(const Axis& axis) {
  std::vector<float> values;
  for (int i = static_cast<int>(std::ceil(axis.low / axis.tick - 1e-3F));
       i * axis.tick <= axis.high + 1e-3F * axis.tick; ++i) {
    values.push_back(i * axis.tick);
  }
  return values;
}

int nearest(float value) { return static_cast<int>(std::lround(value)); }

// The points are in the field's own lengths, and are the tops of bars that share its width.
void add_bars(Drawing& field, std::span<const float> points, const Colour& colour) {
  const float half = static_cast<float>(field.size.width) / static_cast<float>(points.size());
  for (std::size_t i = 0; i < points.size(); i += 2) {
    const int left = nearest(points[i] - half) + 1;
    const int top = std::max(0, nearest(points[i + 1]));
    if (top + 1 >= field.size.height) continue;
    field.fill({left, top, nearest(points[i] + half) - left, field.size.height - top}, colour);
  }
}

}  // namespace

std::vector<float> along(const Axis& axis, std::span<const float> values) {
  std::vector<float> points;
  for (std::size_t i = 0; i < values.size(); ++i) {
    points.push_back(std::lerp(axis.low, axis.high, (i + 0.5F) / values.size()));
    points.push_back(values[i]);
  }
  return points;
}

std::string plotted(std::string_view title, const Axis& x, const Axis& y, const Series& series) {
  std::string lines;
  for (std::size_t i = 0; i < series.points.size(); i += 2) {
    lines += formatted("\"{}\",\"{}\",\"{}\",\"{}\",{:g},{:g}\n", title, series.name, x.label,
                       y.label, series.points[i], series.points[i + 1]);
  }
  return lines;
}

Drawing plot(std::string_view title, Size size, const Axis& x, const Axis& y,
             const std::vector<Series>& series) {
  const int width = size.width - kLeftMargin - kRightMargin;
  const int height = size.height - kTopMargin - 2 * kTextHeight - 6;
  const auto column = [&](float at) { return (at - x.low) / (x.high - x.low) * (width - 1); };
  const auto row = [&](float at) { return (y.high - at) / (y.high - y.low) * (height - 1); };

  Drawing field(Size{width, height});
  const auto write = [&](int left, int top, float anchor, const std::string& text,
                         const Colour& colour = kInk) {
    field.marks.push_back(
        {{left, top, 0, kTextHeight}, Drawing::Text{text, colour, Weight::kRegular, anchor}});
  };
  for (const float value : ticks(x)) {
    field.fill({nearest(column(value)), 0, 1, height}, kGridColour);
    write(nearest(column(value)), height + 3, 0.5F, formatted("{:g}", value));
  }
  for (const float value : ticks(y)) {
    field.fill({0, nearest(row(value)), width, 1}, kGridColour);
    write(-4, nearest(row(value)) - kTextHeight / 2, 1, formatted("{:g}", value));
  }
  write(-kLeftMargin, -kTopMargin, 0, y.label);
  write(width / 2, height + kTextHeight + 6, 0.5F, x.label);

  int legend_row = 3;
  for (Series drawn : series) {
    field.plotted += plotted(title, x, y, drawn);
    for (std::size_t i = 0; i < drawn.points.size(); i += 2) {
      drawn.points[i] = column(drawn.points[i]) + 0.5F;
      drawn.points[i + 1] = row(drawn.points[i + 1]) + 0.5F;
    }
    if (drawn.style == Series::Style::kBars) {
      add_bars(field, drawn.points, drawn.colour);
    } else {
      const bool joined = drawn.style == Series::Style::kLine;
      field.marks.push_back(
          {{0, 0, width, height}, Drawing::Points{drawn.points, drawn.colour, joined}});
    }
    if (drawn.name.empty()) continue;
    write(width - 4, legend_row, 1, drawn.name, drawn.colour);
    legend_row += kTextHeight + 1;
  }
  Drawing whole(size);
  whole.place(field, kLeftMargin, kTopMargin);
  return whole;
}

}  // namespace lowdim
