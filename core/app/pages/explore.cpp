// Figures 1 to 3.
#include <algorithm>
#include <cmath>

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;
using enum Paint::Kind;

Axis across(double limit) { return {"Response across", -limit, limit}; }
Axis down(double limit) {
  return {.label = "Response down", .least = -limit, .greatest = limit, .inverted = true};
}

// Square inside its axes, so that a round cloud looks round.
ImVec2 square_plot(const Scene& scene, float width) {
  const float side = std::min(width, scene.tallest + 20);
  return {side, side - 18};
}

void draw_photograph(Scene& scene, float width) {
  ImageView view{{"original"}};
  if (scene.settings.is("view", "ellipses")) view = ellipse_view(scene);
  const bool correlations = scene.settings.is("view", "dimensionality");
  if (correlations) view = {{"correlation", {kHeat, 0, 1}, true}};
  view.drags_window = true;
  width = image_panel(scene, "photograph",
                      scene.settings.is("case", "noise") ? "Noise" : "Photograph", "", view, width);
  if (correlations) return ramp_legend(scene, kHeat, "0", "correlation 1", width);
  caption(scene.ui, "Drag the window onto an edge, then a texture.", width);
}

void draw_local(Scene& scene, float width) {
  const Shown& shown = scene.shown;
  const ImVec2 size = square_plot(scene, width);
  panel_title(
      scene.ui, "In the window", size.x,
      formatted("{}{:.2f}", size.x < 220 ? "" : "correlation ", shown.number("local_correlation")));
  const std::span first = shown.series("local_first");
  const std::span second = shown.series("local_second");
  const std::span weights = shown.series("local_weights");
  float reach = 1e-6F;
  for (const float value : shown.series("ellipse")) reach = std::max(reach, std::abs(value));
  {
    Plot plot(scene.ui, size, across(1.6 * reach), down(1.6 * reach));
    if (plot.visible()) {
      const std::size_t every = first.size() / 5000 + 1;
      for (std::size_t i = 0; i < first.size(); i += every) {
        if (weights[i] < 0.03F) continue;
        ImGui::GetWindowDrawList()->AddCircleFilled(
            plot.to_screen(first[i], second[i]), 2.6F,
            faded(scene.ui.colours.accent, 0.12F + 0.8F * weights[i]), 8);
      }
    }
    plot.outline(shown.series("ellipse"), scene.ui.colours.warm);
  }
  caption(scene.ui, "A dot for each pixel. The ellipse is their covariance.", size.x);
}

void draw_global(Scene& scene, float width) {
  const ImVec2 size = square_plot(scene, width);
  const double limit = scene.shown.number("limit", 1);
  panel_title(scene.ui, "In the whole image", size.x);
  {
    Plot plot(scene.ui, size, across(limit), down(limit));
    const Picture* joint = scene.shown.picture("joint");
    if (joint && plot.visible()) scene.renderer.draw(*joint, {kLogHeat, 2e-6F, 0.03F}, plot.area());
    plot.outline(scene.shown.series("ellipse"), IM_COL32(120, 225, 255, 255));
  }
  caption(scene.ui, "Bright is frequent. The ellipse is the window's.", size.x);
}

void draw_case(Scene& scene, const std::string& name, std::string_view title, float width) {
  panel_title(scene.ui, title, width,
              formatted("median {:.2f}", scene.shown.number(name + "_median")));
  const ImRect strip = place(width, 62);
  ImRect area(strip.Min, strip.Min + ImVec2(54, 54));
  for (const char* filter : {"_filter0", "_filter1"}) {
    tile(scene, name + filter, {kSigned, -1, 1}, area);
    area.TranslateX(58);
  }
  put_text(scene.ui.fonts.small, scene.ui.colours.muted, {area.Min.x + 12, area.GetCenter().y},
           "on", {0.5F, 0.5F});
  area.TranslateX(28);
  area.Max.x = strip.Max.x;
  if (const Picture* picture = scene.shown.picture(name)) {
    const ImVec2 size(static_cast<float>(picture->image.width),
                      static_cast<float>(picture->image.height));
    const ImVec2 part =
        area.GetSize() * std::min(size.x / area.GetWidth(), size.y / area.GetHeight());
    const ImVec2 corner = (size - part) * ImVec2(0.5F, 0.3F);
    scene.renderer.draw(*picture, {}, area, {corner, corner + part});
  }
  float tallest = 0.12F;
  for (const char* each : {"photograph_histogram", "noise_histogram", "scrambled_histogram"}) {
    for (const float share : scene.shown.series(each)) tallest = std::max(tallest, share);
  }
  Plot plot(scene.ui, {width, 0.75F * plot_height(width) + 20}, {"Correlation in a window", 0, 1},
            {.label = "Windows", .least = 0, .greatest = 1.05 * tallest, .percent = true});
  plot.bars(scene.shown.series(name + "_histogram"), scene.settings.is("case", name)
                                                         ? scene.ui.colours.accent
                                                         : faded(scene.ui.colours.muted, 0.6F));
}

void draw_tails(Scene& scene, float width) {
  width = std::min(width, 560.0F);
  panel_title(scene.ui, "One filter, over the whole image", width);
  {
    Plot plot(scene.ui, {width, 190}, across(scene.shown.number("limit", 1)),
              {"Pixels", 1e-5, 1, Scale::kLog, true});
    plot.bars(scene.shown.series("marginal"), scene.ui.colours.accent);
    plot.line(scene.shown.series("gaussian"), scene.ui.colours.warm);
  }
  legend(scene.ui,
         {{"Responses", scene.ui.colours.accent},
          {"A Gaussian of equal variance", scene.ui.colours.warm}},
         width);
}

std::string summary(const Shown& shown, const Settings& /*settings*/) {
  return formatted(
      "An image with a window on it, and a scatter plot of two filters' responses in that window, "
      "whose correlation is {:.2f}. Over all windows the median correlation is {:.2f} in the "
      "photograph, {:.2f} in noise of the same spectrum, and {:.2f} with scrambled filters.",
      shown.number("local_correlation"), shown.number("photograph_median"),
      shown.number("noise_median"), shown.number("scrambled_median"));
}

std::string_view remark(const Settings& settings) {
  if (settings.is("case", "noise")) {
    return "This noise has the photograph's spectrum, but no edges. Its ellipses are nearly round "
           "everywhere.";
  }
  if (settings.is("case", "scrambled")) {
    return "These filters pass the same frequencies with random phases, so one edge no longer "
           "excites both in step.";
  }
  return "";
}

}  // namespace

Page explore_page() {
  return {
      .name = "explore",
      .label = "Explore",
      .question = "What does a photograph look like up close?",
      .introduction =
          "Two filters measure how fast the image changes, across and down. Over the whole image "
          "their responses make a round cloud. In a small window they often fall on a line: "
          "locally, the image has fewer dimensions.",
      .task = "explore",
      .command = "",
      .options = protocol::defaults_of<protocol::ExploreOptions>,
      .has_steps = false,
      .defaults =
          {{"image", "astronaut"}, {"grey", "true"}, {"max-size", "384"}, {"x", "53"}, {"y", "71"}},
      .controls =
          {{"case",
            "Figure 3",
            kChoice,
            {{"photograph", "Photograph"}, {"noise", "Noise"}, {"scrambled", "Scrambled"}}},
           image_control(),
           window_control(),
           {"view",
            "Show",
            kChoice,
            {{"image", "Image"}, {"ellipses", "Ellipses"}, {"dimensionality", "Correlation"}}},
           zoom_control(),
           advanced({"filter-width", "Filter width", kSlider,
                     stops({0.6, 0.8, 1, 1.2, 1.6, 2, 3}, " px")}),
           advanced(size_control()),
           advanced(seed_control())},
      .rows = {{145,
                {{"photograph", draw_photograph}, {"local", draw_local}, {"global", draw_global}}},
               {215,
                {{"correlations",
                  [](Scene& scene, float width) {
                    draw_case(scene, "photograph", "Photograph", width);
                  }},
                 {"noise", [](Scene& scene,
                              float width) { draw_case(scene, "noise", "Matched noise", width); }},
                 {"scrambled",
                  [](Scene& scene, float width) {
                    draw_case(scene, "scrambled", "Scrambled filters", width);
                  }}}},
               {260, {{"tails", draw_tails}}}},
      .summary = summary,
      .remark = remark};
}

}  // namespace lowdim::app
