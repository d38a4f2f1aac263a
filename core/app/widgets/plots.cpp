#include "app/widgets/plots.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "app/widgets/text.h"
#include "app/words.h"

namespace lowdim::app {
namespace {

int format_tick(double value, char* text, int size, void* data) {
  const bool as_percent = static_cast<const Axis*>(data)->percent;
  if (std::abs(value) < 1e-12) value = 0;
  if (as_percent) return std::snprintf(text, size, "%g%%", 100 * value);
  return std::snprintf(text, size, "%s",
                       (value >= 1000 ? with_commas(value) : short_number(value)).c_str());
}

// ImPlot crowds a small plot with ticks, and gives a short logarithmic axis none.
std::vector<double> ticks(const Axis& axis, double most) {
  std::vector<double> values;
  if (axis.scale != ImPlotScale_Linear) {
    const int first =
        axis.least > 0 ? static_cast<int>(std::ceil(std::log10(axis.least) - 1e-6)) : 1;
    const int last = static_cast<int>(std::floor(std::log10(axis.greatest) + 1e-6));
    const int every = std::max(1, static_cast<int>(std::ceil((last - first + 1) / most)));
    for (int power = last; power >= first; power -= every) values.push_back(std::pow(10, power));
    if (axis.least <= 0) values.insert(values.end(), {0, -2});
    return values;
  }
  const double rough = (axis.greatest - axis.least) / most;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough <= decade       ? 1
                                : rough <= 2 * decade ? 2
                                : rough <= 5 * decade ? 5
                                                      : 10);
  for (auto i = static_cast<int>(std::ceil(axis.least / step - 1e-6));
       i * step <= axis.greatest + 1e-6 * step; ++i) {
    values.push_back(i * step);
  }
  return values;
}

void set_up(ImAxis which, Axis& axis, double most_ticks) {
  if (!(axis.greatest > axis.least) || !std::isfinite(axis.greatest - axis.least)) {
    axis.least = 0.1;
    axis.greatest = 1;
  }
  ImPlot::SetupAxis(which, axis.label,
                    ImPlotAxisFlags_NoHighlight | (axis.inverted ? ImPlotAxisFlags_Invert : 0) |
                        (axis.numbered ? 0 : ImPlotAxisFlags_NoTickLabels));
  ImPlot::SetupAxisScale(which, axis.scale);
  ImPlot::SetupAxisLimits(which, axis.least, axis.greatest, ImPlotCond_Always);
  ImPlot::SetupAxisFormat(which, format_tick, &axis);
  const std::vector<double> values = ticks(axis, std::max(most_ticks, 2.5));
  ImPlot::SetupAxisTicks(which, values.data(), static_cast<int>(values.size()));
}

}  // namespace

Axis log_axis(const char* label, std::span<const float> values, bool percent) {
  float least = FLT_MAX;
  float greatest = 0;
  for (const float value : values) {
    if (value > 0) least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  if (greatest == 0) least = greatest = 0.5F;
  return {label, std::pow(10, std::floor(std::log10(least))),
          std::pow(10, std::floor(std::log10(greatest)) + 1), ImPlotScale_Log10, percent};
}

Axis step_axis(std::span<const float> steps) {
  return {"Step", 1, std::max(10.0F, steps.empty() ? 0 : steps.back()), ImPlotScale_Log10};
}

Plot::Plot(const Ui& ui, const char* name, ImVec2 size, const Axis& x, const Axis& y)
    : x_(x), y_(y) {
  ImGui::PushFont(ui.fonts.small);
  ImGui::PushItemFlag(ImGuiItemFlags_NoNav, true);
  // The padding is not wanted on the left.
  const float padding = ImPlot::GetStyle().PlotPadding.x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() - padding);
  size.x += padding;
  visible_ = ImPlot::BeginPlot(
      name, size,
      ImPlotFlags_CanvasOnly | ImPlotFlags_NoChild | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame);
  if (!visible_) return;
  set_up(ImAxis_X1, x_, size.x / 62);
  set_up(ImAxis_Y1, y_, size.y / 38);
  ImPlot::SetupFinish();
}

Plot::~Plot() {
  if (visible_) ImPlot::EndPlot();
  ImGui::PopItemFlag();
  ImGui::PopFont();
}

ImRect Plot::area() const {
  return {ImPlot::GetPlotPos(), ImPlot::GetPlotPos() + ImPlot::GetPlotSize()};
}

void Plot::line(std::span<const float> xs, std::span<const float> ys, ImU32 colour) {
  if (!visible_) return;
  ImPlot::SetNextLineStyle(ImColor(colour));
  ImPlot::PlotLine("##", xs.data(), ys.data(), static_cast<int>(std::min(xs.size(), ys.size())));
}

void Plot::line(std::span<const float> values, ImU32 colour, float weight) {
  if (!visible_ || values.empty()) return;
  const double pitch = (x_.greatest - x_.least) / static_cast<double>(values.size());
  ImPlot::SetNextLineStyle(ImColor(colour), weight);
  ImPlot::PlotLine("##", values.data(), static_cast<int>(values.size()), pitch,
                   x_.least + pitch / 2);
}

void Plot::bars(std::span<const float> values, ImU32 colour, double fullness) {
  if (!visible_) return;
  const double pitch = (x_.greatest - x_.least) / static_cast<double>(values.size());
  ImPlot::PushPlotClipRect();
  double middle = x_.least + pitch / 2;
  for (const float value : values) {
    if (value > y_.least) {
      ImPlot::GetPlotDrawList()->AddRectFilled(to_screen(middle - fullness * pitch / 2, value),
                                               to_screen(middle + fullness * pitch / 2, y_.least),
                                               colour);
    }
    middle += pitch;
  }
  ImPlot::PopPlotClipRect();
}

void Plot::outline(std::span<const float> points, ImU32 colour) {
  if (!visible_ || points.empty()) return;
  ImPlot::SetNextLineStyle(ImColor(colour));
  ImPlot::PlotLine("##", &points[0], &points[1], static_cast<int>(points.size() / 2), 0, 0,
                   2 * sizeof(float));
}

void legend(const Ui& ui, std::initializer_list<Key> keys, float width) {
  gap(3);
  ImRect row = place(width, 19);
  float x = row.Min.x;
  for (const Key& key : keys) {
    const float length = 16 + text_width(ui.fonts.small, key.label);
    if (x > row.Min.x && x + length > row.Max.x) x = (row = place(width, 19)).Min.x;
    const float y = row.GetCenter().y;
    ImGui::GetWindowDrawList()->AddRectFilled({x, y - 5}, {x + 10, y + 5}, key.colour, 2);
    put_text(ui.fonts.small, ui.colours.muted, {x + 16, y}, key.label);
    x += length + 14;
  }
}

}  // namespace lowdim::app
