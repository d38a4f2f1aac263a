#pragma once

#include <span>
#include <string>
#include <vector>

#include "views/drawing.h"

namespace lowdim {

inline constexpr Colour kInk{0.15F, 0.16F, 0.20F};
inline constexpr Colour kBlue{0.13F, 0.40F, 0.80F};
inline constexpr Colour kOrange{0.90F, 0.42F, 0.10F};

struct Axis {
  std::string label;
  float low;
  float high;
  float tick;  // the distance between labelled values
};

struct Series {
  enum class Style { kLine, kDots, kBars };

  std::vector<float> points;  // x₀, y₀, x₁, y₁, …
  Colour colour = kBlue;
  std::string name{};  // for the legend
  Style style = Style::kLine;
};

// Points for values at the centres of equal parts of an axis.
std::vector<float> along(const Axis& axis, std::span<const float> values);

// As Drawing::plotted has it.
std::string plotted(std::string_view title, const Axis& x, const Axis& y, const Series& series);

// The size includes the axes' numbers. The title is not drawn: it names the plot's numbers.
Drawing plot(std::string_view title, Size size, const Axis& x, const Axis& y,
             const std::vector<Series>& series);

}  // namespace lowdim
