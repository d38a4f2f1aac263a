// Figures 6 and 7.

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;

bool against_one_scale(const Settings& settings) {
  return settings.on("rival") && settings.is("against", "one-scale");
}

// Such as "13,500 covariances at 3 scales".
std::string source_words(const Shown& shown, const Settings& settings, bool of_control) {
  const bool variances = of_control && !against_one_scale(settings)
                             ? shown.number("variances") == 0
                             : shown.number("variances") != 0;
  const double scales = of_control && against_one_scale(settings) ? 1 : shown.number("scales");
  return formatted("{} {}{}",
                   with_commas(shown.number(of_control ? "rival_measurements" : "measurements")),
                   variances ? "variances" : "covariances",
                   scales > 1 ? formatted(" at {} scales", scales) : "");
}

void draw_result(Scene& scene, float width) {
  width = image_panel(scene, "result", "Synthesis", error_label(scene.shown),
                      {.layer = {"result"}, .compares = true}, width);
  caption(scene.ui, "From " + source_words(scene.shown, scene.settings, false), width);
}

std::string result_words(const Shown& shown, const Settings& settings) {
  std::string text =
      formatted("An image is synthesized from {}.", source_words(shown, settings, false));
  if (!shown.numbers().contains("relative_error")) return text;
  return formatted("{} It differs from the original by {}.", text,
                   percent(shown.number("relative_error")));
}

void draw_control(Scene& scene, float width) {
  width = image_panel(scene, "rival", against_one_scale(scene.settings) ? "One scale" : "Control",
                      error_label(scene.shown, "rival_error"),
                      {.layer = {"rival"}, .compares = true}, width);
  caption(scene.ui, "From " + source_words(scene.shown, scene.settings, true), width);
}

std::string control_words(const Shown& shown, const Settings& settings) {
  if (!shown.picture("rival")) return "";
  return formatted("The control, from {}, differs by {}.", source_words(shown, settings, true),
                   percent(shown.number("rival_error")));
}

void draw_noisy(Scene& scene, float width) {
  width = image_panel(scene, "noisy", width < 200 ? "With noise" : "Original with noise", "",
                      {{"noisy"}}, width);
  caption(scene.ui, "The same error, spent on white noise", width);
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
  const Key from_map{"From the map, which it sees", scene.ui.colours.accent};
  const Key from_pixels{"From the pixels, which it does not", scene.ui.colours.warm};
  scene.settings.has_map() ? legend(scene.ui, {from_map}, width)
                           : legend(scene.ui, {from_map, from_pixels}, width);
  if (!scene.settings.is("method", "auto") || scene.settings.is("layers", "2")) return;
  caption(scene.ui,
          "At first a hidden second image holds the detail whose sign is still unsure. The map is "
          "matched only once that is dropped.",
          width);
}

std::string control_remark(const Shown& shown, const Settings& settings) {
  if (against_one_scale(settings)) {
    return shown.number("scales") == 1
               ? "Under so small a window the map has one scale, so the two are the same."
               : "One scale is the paper's model. Under a wide window it keeps the finest detail "
                 "and the local mean, and little between. Halving the image keeps the rest.";
  }
  const double own = shown.number("measurements");
  const double other = shown.number("rival_measurements");
  return (own == other
              ? std::string("Ten variances are as many numbers as the covariances of four filters.")
              : formatted("The counts are not equal here, at {} against {}. They are in grey, with "
                          "the usual filters.",
                          with_commas(own), with_commas(other))) +
         " How they compare depends on the method too.";
}

std::string remark(const Shown& shown, const Settings& settings) {
  if (shown.number("edits") > 0) return "This map is edited, so no image has it exactly.";
  if (shown.picture("rival")) return control_remark(shown, settings);
  if (settings.has_map()) return "A map holds its own windows and filters, and no original.";
  // A window of 16 leaves about this error on a photograph.
  if (settings.number("window") < 8 && shown.number("finished") != 0 &&
      shown.number("relative_error") > 0.03) {
    return "So small a window holds little more than the squares of one pixel's responses. Squares "
           "hide their signs, and here the search has settled on wrong ones.";
  }
  return "";
}

// It leaves the user's bank as it is.
Preset figure(std::string_view label, std::string window, std::string_view against = "") {
  return {label,
          {{"window", std::move(window)},
           {"stride", ""},
           {"rival", against.empty() ? "false" : "true"},
           {"against", std::string(against.empty() ? "statistic" : against)},
           {"statistic", "covariance"},
           {"layers", ""},
           {"scales", ""},
           {"scaling", ""},
           {"grey", "true"},
           {"threshold", ""},
           {"adaptive", ""},
           {"power", ""},
           {"rank", ""}}};
}

bool has_control(const Settings& settings) {
  return has_still_original(settings) && settings.on("rival");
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
      .follows = true,
      .defaults =
          {{"image", "chelsea"}, {"grey", "true"}, {"max-size", "384"}, {"x", "38"}, {"y", "30"}},
      .own_defaults = {{"grey", "false"}},
      .live_defaults = camera_defaults(),
      .presets = {figure("Fig. 6: fine", "8"), figure("Medium", "16"), figure("Coarse", "24"),
                  figure("Fig. 7: against variances alone", "16", "statistic"),
                  figure("Wide: against the paper's one scale", "64", "one-scale")},
      .controls =
          {image_control(),
           colour_control(),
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
           advanced(scales_control()),
           advanced(
               only_if(has_still_original, switch_control("rival", "Show a control beside it"))),
           advanced(only_if(has_control,
                            {"against",
                             "The control has",
                             kChoice,
                             {{"statistic", "The other statistic"}, {"one-scale", "One scale"}}})),
           advanced(bank_control()),
           advanced({"layers", "Layers", kChoice, {{"", "The map"}, {"2", "The map of the map"}}}),
           advanced({"method",
                     "Method",
                     kChoice,
                     {{"auto", "Best"}, {"lbfgs", "Quickest"}, {"paper", "The paper's"}}}),
           advanced(size_control()),
           advanced(steps_control()),
           advanced(seed_control()),
           advanced(slow_motion_control())},
      .rows = {{145,
                {original_panel(),
                 {"result", draw_result, result_words},
                 {"rival", draw_control, control_words, has_still_original, "rival"}}},
               {155,
                {difference_panel(),
                 {"noisy", draw_noisy, nullptr, has_still_original},
                 matrix_panel(),
                 eigenvalues_panel()},
                4},
               {260,
                {{"progress", draw_progress, nullptr,
                  [](const Settings& settings) { return !settings.is_live(); }}}}},
      .saves = synthesis_saves(),
      .remark = remark};
  for (const Control& control : edit_controls()) page.controls.push_back(advanced(control));
  return page;
}

}  // namespace lowdim::app
