// The paper's closing proposal: to stack the model.

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;

void draw_source(Scene& scene, float width) {
  const Shown& shown = scene.shown;
  const bool cut = shown.number("read_width") > shown.number("width") ||
                   shown.number("read_height") > shown.number("height");
  caption(scene.ui, cut ? "Its middle. No pixel is copied from it." : "No pixel is copied from it",
          image_panel(scene, "original", "Source", "", {{"original"}}, width));
}

void draw_sample(Scene& scene, const std::string& name, bool stacked, std::string_view count,
                 float width) {
  width = image_panel(scene, name, stacked ? "Two layers" : "One layer", "", {{name}}, width);
  caption(scene.ui,
          formatted("From {} {}", with_commas(scene.shown.number(count)),
                    stacked ? "covariances of covariances" : "covariances"),
          width);
}

void draw_one_layer(Scene& scene, float width) {
  draw_sample(scene, "rival", false, "rival_measurements", width);
}

void draw_result(Scene& scene, float width) {
  draw_sample(scene, "result", !scene.settings.is("layers", "1"), "measurements", width);
}

void draw_tiled(Scene& scene, float width) {
  caption(scene.ui, "Four copies of the sample, side by side",
          image_panel(scene, "tiled", "Tiled", "", {{"tiled"}}, width));
}

void draw_other(Scene& scene, float width) {
  const bool mixes = scene.settings.mixes();
  width = image_panel(scene, "other", "Second source",
                      mixes ? percent(scene.settings.number("mix")) : "", {{"other"}}, width);
  caption(scene.ui, mixes ? "Its statistics are blended in" : "Raise Mix to blend it in", width);
}

std::string result_words(const Shown& shown, const Settings& settings) {
  return formatted("A new texture of {}×{} pixels is grown from {} statistics of {}.",
                   shown.number("width"), shown.number("height"),
                   with_commas(shown.number("measurements")),
                   settings.mixes() ? "two sources" : "the source");
}

std::string one_layer_words(const Shown& shown, const Settings& /*settings*/) {
  return formatted("One layer alone grows a texture from {} statistics.",
                   with_commas(shown.number("rival_measurements")));
}

Control texture_control(std::string_view setting, std::string_view label) {
  return {setting, label, kChoice, {{"brick", "Brick"}, {"gravel", "Gravel"}, {"grass", "Grass"}}};
}

}  // namespace

Page texture_page() {
  Control mix{"mix", "Mix", kSlider, stops({0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1})};
  for (Control::Stop& stop : mix.stops) stop.label = percent(std::stod(stop.value));
  return {
      .name = "texture",
      .label = "Texture",
      .question = "What does a second layer see?",
      .introduction =
          "Pool the covariances over the whole image, and little but noise and stray streaks is "
          "left. Now treat the map as an image, and take its covariances in turn. They hold edges "
          "and shapes, though not where any of them was.",
      .task = "texture",
      .command = "texture",
      .options = protocol::defaults_of<TextureOptions>,
      .has_own_images = true,
      .defaults = {{"image", "brick"},
                   {"max-size", "384"},
                   {"size", "256x256"},
                   {"mix", "0"},
                   {"mix-with", "gravel"},
                   {"rival", "true"},
                   {"slow-motion", "false"}},
      .controls = {texture_control("image", "Texture"),
                   colour_control(),
                   {"size",
                    "Sample",
                    kChoice,
                    {{"128x128", "128"},
                     {"256x256", "256"},
                     {"384x384", "384"},
                     {"512x512", "512"},
                     {"768x768", "768"},
                     {"512x256", "512×256"},
                     {"1024x512", "1024×512"},
                     {"384x768", "384×768"}}},
                   mix,
                   texture_control("mix-with", "Second texture"),
                   zoom_control(),
                   advanced({"scales", "Scales", kSlider, optional_stops("all", {1, 2, 3, 4, 5})}),
                   advanced(switch_control("rival", "Show one layer beside it")),
                   advanced(size_control()),
                   advanced(seed_control()),
                   advanced(slow_motion_control())},
      .rows = {{145,
                {{"original", draw_source},
                 {"rival", draw_one_layer, one_layer_words, nullptr, "rival"},
                 {"result", draw_result, result_words}}},
               {145, {{"other", draw_other}, {"tiled", draw_tiled}}, 3}},
      .saves = {{"image", "Image"}}};
}

}  // namespace lowdim::app
