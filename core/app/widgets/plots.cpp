#include "app/widgets/plots.h"

#include <algorithm>
#include <cmath>

#include "app/widgets/text.h"
#include "app/words.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

constexpr ImVec2 kPadding{16, 7};  // for the numbers at the ends of the axes
constexpr ImVec2 kLabelGap{4, 3};

Axis drawable(Axis axis) {
  if (!(axis.greatest > axis.least) || !std::isfinite(axis.greatest - axis.least)) {
    axis.least = 0.1;
    axis.greatest = 1;
  }
  return axis;
}

double scaled(Scale scale, double value) {
  if (scale == Scale::kLog) return std::log10(std::max(value, DBL_MIN));
  return scale == Scale::kSymmetricLog ? std::asinh(value / 2) : value;
}

// From 0 at the left or the bottom, to 1 at the other end.
float along(const Axis& axis, double value) {
  const double least = scaled(axis.scale, axis.least);
  const double part =
      (scaled(axis.scale, value) - least) / (scaled(axis.scale, axis.greatest) - least);
  // A point further out would cost the line that leads to it its precision.
  return static_cast<float>(std::clamp(axis.inverted ? 1 - part : part, -100.0, 100.0));
}

std::string tick_label(const Axis& axis, double value) {
  if (!axis.numbered) return "";
  if (std::abs(value) < 1e-12) value = 0;
  if (axis.percent) return formatted("{:g}%", 100 * value);
  return value >= 1000 ? with_commas(value) : short_number(value);
}

// Round numbers on the axis, at most about `most` of them.
std::vector<double> ticks(const Axis& axis, double most) {
  most = std::max(most, 2.5);
  std::vector<double> values;
  if (axis.scale != Scale::kLinear) {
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

// Reads upwards, centred on `at`. It is laid out across and then turned, so it must not be clipped
// before that.
void put_upright_text(Font font, ImU32 colour, ImVec2 at, const char* text) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const int first = list.VtxBuffer.Size;
  font.face->RenderText(&list, font.size, {0, 0}, colour, {-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX},
                        text, nullptr);
  const ImVec2 middle = ImFloor(ImVec2(text_width(font, text), font.size) / 2);
  ImGui::ShadeVertsTransformPos(&list, first, list.VtxBuffer.Size, middle, 0, -1, ImFloor(at));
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
          std::pow(10, std::floor(std::log10(greatest)) + 1), Scale::kLog, percent};
}

Axis step_axis(std::span<const float> steps) {
  return {"Step", 1, std::max(10.0F, steps.empty() ? 0 : steps.back()), Scale::kLog};
}

Plot::Plot(const Ui& ui, ImVec2 size, const Axis& x, const Axis& y)
    : x_(drawable(x)), y_(drawable(y)) {
  const Font font = ui.fonts.small;
  size.y = std::min(size.y, ui.tallest_plot);
  const ImRect frame = place(size.x, size.y);
  const std::vector<double> levels = ticks(y_, size.y / 38);
  float numbers_width = 0;
  for (const double level : levels) {
    numbers_width = std::max(numbers_width, text_width(font, tick_label(y_, level)));
  }
  const float rows_below = x_.numbered ? 2 : 1;
  area_ = {ui.snapped(frame.Min + ImVec2(font.size + numbers_width + 2 * kLabelGap.x, kPadding.y)),
           ui.snapped(frame.Max - kPadding - ImVec2(0, rows_below * (font.size + kLabelGap.y)))};
  visible_ = ImGui::IsItemVisible();
  if (!visible_) return;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 ink = ui.colours.muted;
  list.AddRectFilled(area_.Min, area_.Max, ui.colours.card);
  for (const double value : ticks(x_, (size.x + kPadding.x) / 62)) {
    const float at = ui.snapped(to_screen(value, y_.least)).x;
    list.AddRectFilled({at, area_.Min.y}, {at + 1, area_.Max.y}, ui.colours.line);
    put_text(font, ink, {at, area_.Max.y + kLabelGap.y}, tick_label(x_, value), {0.5F, 0});
  }
  for (const double level : levels) {
    const float at = ui.snapped(to_screen(x_.least, level)).y;
    list.AddRectFilled({area_.Min.x, at}, {area_.Max.x, at + 1}, ui.colours.line);
    put_text(font, ink, {area_.Min.x - kLabelGap.x, at}, tick_label(y_, level), {1, 0.5F});
  }
  put_text(font, ink, {area_.GetCenter().x, frame.Max.y - kPadding.y}, x_.label, {0.5F, 1});
  put_upright_text(font, ink, {frame.Min.x + font.size / 2, area_.GetCenter().y}, y_.label);
  ImGui::PushClipRect(area_.Min, area_.Max, true);
}

Plot::~Plot() {
  if (visible_) ImGui::PopClipRect();
}

ImVec2 Plot::to_screen(double x, double y) const {
  return area_.GetBL() + area_.GetSize() * ImVec2(along(x_, x), -along(y_, y));
}

// Steps shorter than a point are left out, because a draw list holds only 65,536 vertices.
void Plot::extend_path(double x, double y) const {
  if (std::isnan(x) || std::isnan(y)) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 point = to_screen(x, y);
  if (list._Path.empty() || ImLengthSqr(point - list._Path.back()) >= 1) list.PathLineTo(point);
}

void Plot::line(std::span<const float> xs, std::span<const float> ys, ImU32 colour) {
  if (!visible_) return;
  for (std::size_t i = 0; i < std::min(xs.size(), ys.size()); ++i) extend_path(xs[i], ys[i]);
  ImGui::GetWindowDrawList()->PathStroke(colour, 0, 2);
}

void Plot::line(std::span<const float> values, ImU32 colour, float weight) {
  if (!visible_ || values.empty()) return;
  const double pitch = (x_.greatest - x_.least) / static_cast<double>(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    extend_path(x_.least + pitch * (static_cast<double>(i) + 0.5), values[i]);
  }
  ImGui::GetWindowDrawList()->PathStroke(colour, 0, weight);
}

void Plot::bars(std::span<const float> values, ImU32 colour, double fullness) {
  if (!visible_) return;
  const double pitch = (x_.greatest - x_.least) / static_cast<double>(values.size());
  double middle = x_.least + pitch / 2;
  for (const float value : values) {
    if (value > y_.least) {
      ImGui::GetWindowDrawList()->AddRectFilled(to_screen(middle - fullness * pitch / 2, value),
                                                to_screen(middle + fullness * pitch / 2, y_.least),
                                                colour);
    }
    middle += pitch;
  }
}

void Plot::outline(std::span<const float> points, ImU32 colour) {
  if (!visible_) return;
  for (std::size_t i = 0; i + 1 < points.size(); i += 2) extend_path(points[i], points[i + 1]);
  ImGui::GetWindowDrawList()->PathStroke(colour, 0, 2);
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
