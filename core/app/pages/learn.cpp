// Figures 4 and 5.
#include <algorithm>
#include <cmath>

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;
using enum Paint::Kind;

void draw_filters(Scene& scene, float width) {
  const std::span energies = scene.shown.series("energies");
  const int count = energies.empty() ? static_cast<int>(scene.settings.number("filters"))
                                     : static_cast<int>(energies.size());
  const float between = width < 500 ? 6 : 10;
  const int most = std::max(
      2, static_cast<int>((width + between) / (std::clamp(width / 8, 72.0F, 110.0F) + between)));
  const int columns = even_columns(count, most);
  const float side = std::floor(
      std::min((width + between) / static_cast<float>(columns) - between, 0.42F * scene.tallest));
  panel_title(scene.ui, "Filters, and the frequencies that each passes", width);
  for (int i = 0; i < count; ++i) {
    if (i % columns != 0) ImGui::SameLine(0, between);
    const ImRect area = place(side, 2 * side + 30);
    tile(scene, formatted("filter{}", i), {kSigned, -1, 1},
         {area.Min, area.Min + ImVec2(side, side)});
    const ImVec2 lower = area.Min + ImVec2(0, side + 4);
    tile(scene, formatted("spectrum{}", i), {kHeat, 0, 1}, {lower, lower + ImVec2(side, side)});
    if (energies.empty()) continue;
    put_text(scene.ui.fonts.small, scene.ui.colours.muted, {area.GetCenter().x, area.Max.y - 15},
             formatted("{}{:.2g}", side > 100 ? "energy " : "", energies[i]), {0.5F, 0.5F});
  }
  caption(scene.ui, "Each is scaled to its own peak. In a spectrum, the centre is zero frequency.",
          width);
}

void draw_term(Scene& scene, const std::string& name, std::string_view title,
               std::string_view words, float width) {
  const std::span steps = scene.shown.series("steps_curve");
  const std::span values = scene.shown.series(name + "_curve");
  const bool error = name == "reconstruction_error";
  const double last = scene.shown.number(name);
  panel_title(scene.ui, title, width,
              values.empty() ? ""
              : error        ? percent(last)
                             : formatted("{:.4g}", last));
  const auto [least, greatest] =
      values.empty() ? std::ranges::minmax_result<float>{0, 1} : std::ranges::minmax(values);
  const double margin = 0.06 * (greatest - least) + 1e-3;
  {
    Plot plot(scene.ui, {width, 0.8F * plot_height(width) + 20}, step_axis(steps),
              error ? log_axis("Error", values, true)
                    : Axis{"Nuclear norm", least - margin, greatest + margin});
    plot.line(steps, values, scene.ui.colours.accent);
  }
  caption(scene.ui, words, width);
}

void draw_race(Scene& scene, float width) {
  const Shown& shown = scene.shown;
  const Palette& colours = scene.ui.colours;
  const bool scaled = scene.settings.on("gradient-scaling");
  const std::span steps = shown.series("steps_curve");
  const std::span own = shown.series("objective_curve");
  panel_title(scene.ui, "What gradient scaling is worth", width);
  {
    const auto [least, greatest] =
        own.empty() ? std::ranges::minmax_result<float>{0, 1} : std::ranges::minmax(own);
    Plot plot(scene.ui, {width, 0.8F * plot_height(width) + 20}, step_axis(steps),
              {"Objective", std::min(1.3 * least, -3.0), std::max(2.0F * greatest, 10.0F),
               Scale::kSymmetricLog});
    plot.line(steps, shown.series("rival_objective_curve"), scaled ? colours.warm : colours.accent);
    plot.line(steps, own, scaled ? colours.accent : colours.warm);
  }
  legend(scene.ui, {{"Scaled by the spectrum", colours.accent}, {"Not scaled", colours.warm}},
         width);
}

void draw_spectrum(Scene& scene, float width) {
  const std::span spectrum = scene.shown.series("input_spectrum");
  std::vector<float> frequencies(spectrum.size());
  for (std::size_t k = 0; k < spectrum.size(); ++k) {
    frequencies[k] = 0.5F * static_cast<float>(k) / static_cast<float>(spectrum.size() - 1);
  }
  panel_title(scene.ui, "The images' spectrum", width);
  {
    Plot plot(scene.ui, {width, 0.8F * plot_height(width) + 20}, {"Cycles a pixel", 0, 0.5},
              log_axis("Amplitude", spectrum));
    plot.line(frequencies, spectrum, scene.ui.colours.accent);
  }
  caption(scene.ui, "Low frequencies would swamp a plain gradient.", width);
}

std::string filters_words(const Shown& shown, const Settings& /*settings*/) {
  std::string text =
      formatted("There are {} filters, each above its spectrum.", shown.series("energies").size());
  if (!shown.numbers().contains("diversity")) return text;
  return formatted(
      "{} Local dimensionality is {:.3f}, the reconstruction error is {}, and diversity is {:.3f}.",
      text, shown.number("local_dimensionality"), percent(shown.number("reconstruction_error")),
      shown.number("diversity"));
}

std::string remark(const Shown& /*shown*/, const Settings& settings) {
  if (settings.is("reconstruction-weight", "0")) {
    return "Only the need to give the image back fixes the filters' size. Without it they grow "
           "without bound, or shrink to nothing.";
  }
  if (settings.is("diversity-weight", "0")) {
    return "Without diversity, the cheapest way to be low-dimensional is for filters to copy each "
           "other or to vanish. Watch their spectra and their energies.";
  }
  if (settings.is("local-weight", "0")) {
    return "The filters look much the same without this term: reconstruction and diversity give "
           "them their shape. The term lowers local dimensionality by a further 1 or 2%.";
  }
  if (settings.on("matched-noise")) {
    return "Two of the three terms see only the spectrum, so noise gives much the same filters. "
           "What differs is their local dimensionality, which stays higher than on photographs.";
  }
  return "";
}

Control term_control(std::string_view setting, std::string_view label, std::string on) {
  return {setting, label, kSwitch, {{"0"}, {std::move(on)}}};
}

Preset figure(std::string_view label, std::string filters, std::string method) {
  return {label,
          {{"filters", std::move(filters)},
           {"method", std::move(method)},
           {"local-weight", "1"},
           {"reconstruction-weight", ""},
           {"diversity-weight", ""},
           {"matched-noise", "false"},
           {"gradient-scaling", "true"},
           {"kernel", "20"}}};
}

}  // namespace

Page learn_page() {
  return {
      .name = "learn",
      .label = "Learn",
      .question = "Which filters make images simplest?",
      .introduction =
          "These filters start as noise. They learn to keep each window's responses in few "
          "dimensions, to give the image back when added up, and to differ from each other. Nobody "
          "tells them about orientation or scale.",
      .task = "train",
      .command = "train",
      .options = protocol::defaults_of<TrainingOptions>,
      .has_own_images = true,
      .defaults = {{"filters", "7"}, {"max-size", "1024"}, {"rival", "true"}},
      .presets = {figure("Fig. 5: 4 filters", "4", "auto"), figure("7", "7", "auto"),
                  figure("12", "12", "auto"),
                  figure("Fig. 4: the paper's own descent", "4", "paper")},
      .controls = {{"filters", "Filters", kSlider, stops({2, 3, 4, 5, 6, 7, 8, 10, 12, 16})},
                   term_control("local-weight", "Few local dimensions", "1"),
                   term_control("reconstruction-weight", "Give the image back", ""),
                   term_control("diversity-weight", "Differ from each other", ""),
                   {"matched-noise",
                    "Learn from",
                    kChoice,
                    {{"false", "Photographs"}, {"true", "Noise like them"}}},
                   {"image", "Images", kChoice, {{"", "The built-in seven"}}},
                   advanced({"method",
                             "Method",
                             kChoice,
                             {{"auto", "Fastest"}, {"lbfgs", "L-BFGS"}, {"paper", "The paper's"}}}),
                   advanced(
                       {"kernel", "Filter size", kSlider, stops({8, 12, 16, 20, 24, 32}, " px")}),
                   advanced(switch_control("gradient-scaling", "Gradient scaling")),
                   advanced(switch_control("rival", "Race scaling on against off")),
                   advanced(switch_control("log-intensity", "Learn from log intensity")),
                   advanced(steps_control()),
                   advanced(size_control()),
                   advanced(seed_control()),
                   advanced(slow_motion_control())},
      .rows = {{200, {{"filters", draw_filters, filters_words}}},
               {215,
                {{"local",
                  [](Scene& scene, float width) {
                    draw_term(scene, "local_dimensionality", "Local dimensions",
                              "Of a window's responses. Lower is better.", width);
                  }},
                 {"reconstruction",
                  [](Scene& scene, float width) {
                    draw_term(scene, "reconstruction_error", "Reconstruction",
                              "Of the image, put together again.", width);
                  }},
                 {"diversity",
                  [](Scene& scene, float width) {
                    draw_term(scene, "diversity", "Diversity",
                              "Over whole images. Higher is better.", width);
                  }}}},
               {260,
                {{"race", draw_race, nullptr, nullptr, "rival"}, {"spectrum", draw_spectrum}}}},
      .saves = {{"bank", "Bank"}},
      .handover = "Synthesize with this bank",
      .remark = remark};
}

}  // namespace lowdim::app
