#include <algorithm>
#include <cmath>

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Paint::Kind;

Paint dimensionality_paint(const Shown& shown) {
  return {kHeat, 1, std::max(2.0F, static_cast<float>(shown.number("responses", 4)) - 1)};
}

void dimensionality_legend(Scene& scene, float width) {
  ramp_legend(scene, kHeat, "1", formatted("{} dimensions", dimensionality_paint(scene.shown).high),
              width);
}

void draw_original(Scene& scene, float width) {
  const Shown& shown = scene.shown;
  const bool from_map = shown.picture("luminance") != nullptr;
  if (scene.settings.is("view", "ellipses")) {
    width = image_panel(scene, "original", "The map, as ellipses", "", ellipse_view(scene), width);
    caption(scene.ui, "Thin ones lie across edges. Round ones have no direction.", width);
  } else if (scene.settings.is("view", "dimensionality")) {
    dimensionality_legend(
        scene, image_panel(scene, "original", "Local dimensionality", "",
                           {{"dimensionality", dimensionality_paint(shown), true}}, width));
  } else {
    width = image_panel(scene, "original", from_map ? "The map's luminance" : "Original", "",
                        {{from_map ? "luminance" : "original"}}, width);
    caption(scene.ui,
            with_commas(shown.number("width") * shown.number("height") * shown.number("channels")) +
                (shown.number("channels") > 1 ? " samples" : " pixels"),
            width);
  }
}

void draw_dimensionality(Scene& scene, float width) {
  dimensionality_legend(
      scene, image_panel(scene, "dimensionality", "Dimensionality", "",
                         {{"dimensionality", dimensionality_paint(scene.shown), true}}, width));
}

void draw_difference(Scene& scene, float width) {
  width =
      image_panel(scene, "difference", "Difference", "", {{"difference", {kSigned, -1, 1}}}, width);
  const std::string limit =
      short_number(std::stod(formatted("{:.2g}", scene.shown.number("difference_limit"))));
  ramp_legend(scene, kSigned, "−" + limit, "+" + limit, width);
}

// Each entry is coloured by its correlation, since the first would outshine the rest.
void draw_matrix(Scene& scene, float width) {
  panel_title(scene.ui, "Covariance here", width);
  const std::span matrix = scene.shown.series("matrix");
  const int order = static_cast<int>(std::lround(std::sqrt(matrix.size())));
  const ImRect area = place(width, plot_height(width));
  const ImVec2 cell = area.GetSize() / static_cast<float>(std::max(order, 1));
  const ImVec2 seam = order <= 12 ? ImVec2(2, 2) : ImVec2(0, 0);
  const bool lettered = cell.x >= 47 && cell.y >= 20;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (order == 0 || order > 48) list.AddRectFilled(area.Min, area.Max, scene.ui.colours.card);
  for (int entry = 0; entry < order * order && order <= 48; ++entry) {
    const int i = entry / order;
    const int j = entry % order;
    const float scale = std::sqrt(matrix[i * order + i] * matrix[j * order + j]);
    const float correlation = scale > 0 ? std::clamp(matrix[entry] / scale, -1.0F, 1.0F) : 0;
    const ImVec2 corner = area.Min + cell * ImVec2(static_cast<float>(j), static_cast<float>(i));
    list.AddRectFilled(corner, corner + cell - seam, scene.ui.colours.card);
    list.AddRectFilled(corner, corner + cell - seam,
                       faded(correlation < 0 ? scene.ui.colours.accent : scene.ui.colours.warm,
                             0.55F * std::abs(correlation)));
    if (lettered) {
      const float value = matrix[entry];
      put_text(scene.ui.fonts.small, scene.ui.colours.text, corner + (cell - seam) / 2,
               short_number(std::stod(formatted("{:.1g}", value))), {0.5F, 0.5F});
    }
  }
  legend(scene.ui,
         {{"Together", faded(scene.ui.colours.warm, 0.55F)},
          {"Opposed", faded(scene.ui.colours.accent, 0.55F)}},
         width);
}

void draw_eigenvalues(Scene& scene, float width) {
  const auto floor = static_cast<float>(scene.shown.number("noise_floor"));
  panel_title(scene.ui, floor > 0 ? "Eigenvalues in the window" : "Its eigenvalues", width);
  const std::span values = scene.shown.series("eigenvalues");
  const std::span unedited = scene.shown.series("unedited_eigenvalues");
  {
    Plot plot(
        scene.ui, {width, plot_height(width)},
        {"Largest first", 0.5, static_cast<double>(std::max<std::size_t>(values.size(), 2)) + 0.5},
        {"Variance", 1e-7, 1, Scale::kLog});
    plot.bars(unedited, faded(scene.ui.colours.muted, 0.35F), 0.8);
    plot.bars(values, scene.ui.colours.accent, unedited.empty() ? 0.8 : 0.55);
    if (floor > 0)
      plot.line(std::vector{0.0F, 999.0F}, std::vector{floor, floor}, scene.ui.colours.warm);
  }
  if (unedited.empty()) return caption(scene.ui, "Point at a picture.", width);
  legend(scene.ui,
         {{"Before", faded(scene.ui.colours.muted, 0.35F)}, {"After", scene.ui.colours.accent}},
         width);
  if (floor > 0)
    legend(scene.ui, {{"What the noise alone would give", scene.ui.colours.warm}}, width);
}

std::string original_words(const Shown& shown, const Settings& settings) {
  return formatted("{} {}×{} pixels.",
                   settings.has_map() ? "The map is of an image of" : "The original has",
                   shown.number("width"), shown.number("height"));
}

}  // namespace

float image_panel(Scene& scene, const std::string& name, std::string_view title,
                  std::string_view value, const ImageView& view, float width) {
  width = image_width(scene, width);
  panel_title(scene.ui, title, width, value);
  image_view(scene, name + "-view", view, width);
  return width;
}

ImageView ellipse_view(const Scene& scene) {
  const auto trace = static_cast<float>(scene.shown.number("ellipse_trace"));
  return {{scene.shown.picture("original") ? "original" : "luminance"},
          {"ellipses", {kEllipses, 0, trace}, true}};
}

float plot_height(float width) { return std::round(std::clamp(0.68F * width, 140.0F, 250.0F)); }

std::string error_label(const Shown& shown, std::string_view name) {
  return shown.number(name, -1) < 0 ? "" : percent(shown.number(name)) + " error";
}

Panel original_panel() { return {"original", draw_original, original_words}; }
Panel difference_panel() { return {"difference", draw_difference, nullptr, has_still_original}; }
Panel matrix_panel() { return {"matrix", draw_matrix}; }
Panel eigenvalues_panel() { return {"eigenvalues", draw_eigenvalues}; }
Panel dimensionality_panel() { return {"dimensionality", draw_dimensionality}; }

}  // namespace lowdim::app
