// Figures 6 and 7.

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;

std::string source_words(bool variances, double measurements) {
  return formatted("From {} {}", with_commas(measurements),
                   variances ? "variances" : "covariances");
}

void draw_result(Scene& scene, float width) {
  width = image_panel(scene, "result", "Synthesis", error_label(scene.shown),
                      {.layer = {"result"}, .compares = true}, width);
  caption(
      scene.ui,
      source_words(scene.settings.is("statistic", "variance"), scene.shown.number("measurements")),
      width);
}

void draw_control(Scene& scene, float width) {
  width = image_panel(scene, "rival", "Control", error_label(scene.shown, "rival_error"),
                      {.layer = {"rival"}, .compares = true}, width);
  caption(scene.ui,
          source_words(!scene.settings.is("statistic", "variance"),
                       scene.shown.number("rival_measurements")),
          width);
}

void draw_noisy(Scene& scene, float width) {
  width = image_panel(scene, "noisy", "White noise", "", {{"noisy"}}, width);
  caption(scene.ui, "The same error, spent at random", width);
}

void draw_progress(Scene& scene, float width) {
  const Shown& shown = scene.shown;
  const std::span steps = shown.series("steps_curve");
  const std::span mismatches = shown.series("mismatch_curve");
  const std::span errors = shown.series("error_curve");
  std::vector<float> both(mismatches.begin(), mismatches.end());
  both.insert(both.end(), errors.begin(), errors.end());
  panel_title(scene.ui, "Progress", width);
  {
    Plot plot(scene.ui, {width, 170}, step_axis(steps), log_axis("Distance", both, true));
    plot.line(steps, mismatches, scene.ui.colours.accent);
    plot.line(steps, errors, scene.ui.colours.warm);
  }
  legend(scene.ui,
         {{"From the map, which it sees", scene.ui.colours.accent},
          {"From the pixels, which it does not", scene.ui.colours.warm}},
         width);
  if (!scene.settings.is("method", "auto") || scene.settings.is("layers", "2")) return;
  caption(scene.ui,
          "At first a hidden second image holds the detail whose sign is still unsure. The map is "
          "matched only once that is dropped.",
          width);
}

std::string summary(const Shown& shown, const Settings& settings) {
  std::string text = formatted(
      "An image of {}×{} pixels, synthesized from {} {}s.", shown.number("width"),
      shown.number("height"), with_commas(shown.number("measurements")), settings.get("statistic"));
  if (shown.picture("original"))
    text +=
        formatted(" It differs from the original by {}.", percent(shown.number("relative_error")));
  if (shown.picture("rival"))
    text += formatted(" The control differs by {}.", percent(shown.number("rival_error")));
  return text;
}

bool is_edit(const Field& field) { return field.about.group == Field::Group::kEdit; }

std::string_view remark(const Settings& settings) {
  if (!settings.job_options(is_edit).empty()) {
    return "This map is edited, so no image has it exactly. The edits are under Advanced.";
  }
  if (settings.on("rival")) {
    return "Ten variances are as many numbers as the covariances of four filters. How much worse "
           "they do depends on the method too, which is under Advanced.";
  }
  return "";
}

Preset figure(std::string_view label, std::string window, bool control) {
  return {label,
          {{"window", std::move(window)},
           {"stride", ""},
           {"rival", control ? "true" : "false"},
           {"statistic", "covariance"},
           {"bank", ""},
           {"layers", ""},
           {"scales", ""},
           {"scaling", ""},
           {"grey", "true"},
           {"threshold", ""},
           {"adaptive", ""},
           {"power", ""},
           {"rank", ""}}};
}

}  // namespace

Page synthesize_page() {
  Page page{
      .name = "synthesize",
      .label = "Synthesize",
      .question = "Can local covariances bring a photograph back?",
      .introduction =
          "We keep only how a few filters vary together in each small window, and throw the pixels "
          "away. Then we change an image until its covariances are the same. Widen the window to "
          "see what they forget.",
      .task = "synthesize",
      .command = "synth",
      .options = protocol::defaults_of<protocol::SynthesizeOptions>,
      .defaults =
          {{"image", "chelsea"}, {"grey", "true"}, {"max-size", "384"}, {"x", "38"}, {"y", "30"}},
      .presets = {figure("Fig. 6: fine", "8", false), figure("Medium", "16", false),
                  figure("Coarse", "24", false),
                  figure("Fig. 7: against variances alone", "16", true)},
      .controls =
          {image_control(),
           window_control(),
           stride_control(),
           {"view",
            "Show the original as",
            kChoice,
            {{"image", "Image"}, {"ellipses", "Ellipses"}, {"dimensionality", "Dimensions"}}},
           compare_control(),
           zoom_control(),
           advanced({"statistic",
                     "Keep",
                     kChoice,
                     {{"covariance", "Covariances"}, {"variance", "Variances"}}}),
           advanced(switch_control("rival", "Show the other beside it")),
           advanced(
               {"scales", "Scales", kSlider, optional_stops("by the window", {1, 2, 3, 4, 5})}),
           advanced(bank_control()),
           advanced({"layers", "Layers", kChoice, {{"", "The map"}, {"2", "The map of the map"}}}),
           advanced({"method",
                     "Method",
                     kChoice,
                     {{"auto", "Best"}, {"lbfgs", "Quickest"}, {"paper", "The paper's"}}}),
           advanced(colour_control()),
           advanced(size_control()),
           advanced(steps_control()),
           advanced(seed_control()),
           advanced(slow_motion_control())},
      .rows = {{145,
                {{"original", draw_original},
                 {"result", draw_result},
                 {"rival", draw_control, "rival"}}},
               {155,
                {{"difference", draw_difference},
                 {"noisy", draw_noisy},
                 {"matrix", draw_matrix},
                 {"eigenvalues", draw_eigenvalues}}},
               {260, {{"progress", draw_progress}}}},
      .saves = {"image", "map", "bank"},
      .summary = summary,
      .remark = remark};
  for (const Control& control : edit_controls()) page.controls.push_back(advanced(control));
  return page;
}

}  // namespace lowdim::app
