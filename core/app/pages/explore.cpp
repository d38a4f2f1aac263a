// Figures 1 to 3.
#include <algorithm>
#include <cmath>

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;
using enum Paint::Kind;

// Of the picture's own RMS response. Below it, a window holds only shading and grain.
constexpr double kNearlyBlank = 0.08;

// Two medians that differ by less are not told apart.
constexpr double kClearDifference = 0.05;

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

std::string local_words(const Shown& shown, const Settings& /*settings*/) {
  if (!shown.numbers().contains("local_strength")) return "";
  if (shown.number("local_strength") < kNearlyBlank) {
    return "The window is nearly blank, so its shape says little.";
  }
  return formatted("The window's correlation is {:.2f}, and its elongation {:.2f}.",
                   shown.number("local_correlation"), shown.number("local_elongation"));
}

void draw_local(Scene& scene, float width) {
  const Shown& shown = scene.shown;
  const ImVec2 size = square_plot(scene, width);
  panel_title(scene.ui, "In the window", size.x);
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
  caption(scene.ui, local_words(shown, scene.settings), size.x);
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
  {
    Plot plot(scene.ui, {width, 0.75F * plot_height(width) + 20}, {"Correlation in a window", 0, 1},
              {.label = "Windows", .least = 0, .greatest = 1.05 * tallest, .percent = true});
    plot.bars(scene.shown.series(name + "_histogram"), scene.settings.is("case", name)
                                                           ? scene.ui.colours.accent
                                                           : faded(scene.ui.colours.muted, 0.6F));
  }
  caption(scene.ui,
          formatted("The median elongation is {:.2f}.", scene.shown.number(name + "_elongation")),
          width);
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

std::string photograph_words(const Shown& /*shown*/, const Settings& settings) {
  return formatted("A window lies on {}.", settings.is("case", "noise")
                                               ? "noise with the photograph's spectrum"
                                               : "the photograph");
}

std::string case_words(const Shown& shown, const std::string& name, std::string_view of) {
  return formatted("A histogram of the windows' correlations {} has a median of {:.2f}.", of,
                   shown.number(name + "_median"));
}

std::string remark(const Shown& shown, const Settings& settings) {
  const std::string name = settings.get("case");
  if (name == "photograph") {
    return "Correlation, the paper's measure, misses an upright or level edge, which excites only "
           "one filter. Elongation is 1 for dots on any line, and 0 for a round cloud.";
  }
  const double own = shown.number(name + "_median");
  const double photograph = shown.number("photograph_median");
  const std::string medians = formatted("{:.2f} against the photograph's {:.2f}", own, photograph);
  const bool lower = own < photograph - kClearDifference;
  if (name == "noise") {
    return formatted(
        "This noise has the photograph's spectrum, but no edges. Its median correlation is {}{}",
        medians,
        lower ? ": its ellipses are rounder."
              : ", so this picture has little that its spectrum does not explain.");
  }
  return formatted(
      "These filters pass the same frequencies with random phases. Over nine such pairs the median "
      "correlation is {}{}",
      medians,
      lower ? ": one edge no longer excites both in step."
            : ". The paper's fall needs a picture with more clean, slanted edges than this has.");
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
                {{"photograph", draw_photograph, photograph_words},
                 {"local", draw_local, local_words},
                 {"global", draw_global}}},
               {215,
                {{"correlations",
                  [](Scene& scene, float width) {
                    draw_case(scene, "photograph", "Photograph", width);
                  },
                  [](const Shown& shown, const Settings& /*settings*/) {
                    return case_words(shown, "photograph", "in the photograph");
                  }},
                 {"noise",
                  [](Scene& scene, float width) {
                    draw_case(scene, "noise", "Matched noise", width);
                  },
                  [](const Shown& shown, const Settings& /*settings*/) {
                    return case_words(shown, "noise", "in noise of the same spectrum");
                  }},
                 {"scrambled",
                  [](Scene& scene, float width) {
                    draw_case(scene, "scrambled", "Scrambled filters", width);
                  },
                  [](const Shown& shown, const Settings& /*settings*/) {
                    return case_words(shown, "scrambled", "with scrambled filters");
                  }}}},
               {260, {{"tails", draw_tails}}}},
      .remark = remark};
}

}  // namespace lowdim::app
