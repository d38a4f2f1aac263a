// The uses that the paper proposes in section 5: denoising and compression.

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;

std::string decibels(const Shown& shown, std::string_view name) {
  return shown.numbers().contains(name) ? formatted("{:.1f} dB", shown.number(name)) : "";
}

void draw_noisy(Scene& scene, float width) {
  width = image_panel(scene, "original", "Noisy", decibels(scene.shown, "noisy_psnr"),
                      {{"original"}}, width);
  caption(scene.ui,
          formatted("Noise {} {:.1f} levels",
                    scene.settings.get("sigma").empty() ? "estimated at" : "taken as",
                    scene.shown.number("sigma")),
          width);
}

void draw_denoised(Scene& scene, float width) {
  image_panel(scene, "result", "Denoised", decibels(scene.shown, "psnr"),
              {.layer = {"result"}, .compares = true}, width);
}

void draw_removed(Scene& scene, float width) {
  width = image_panel(scene, "difference", "What was removed", "",
                      {{"difference", {Paint::Kind::kSigned, -1, 1}}}, width);
  caption(scene.ui, "The less of the picture that shows here, the better.", width);
}

std::string denoise_summary(const Shown& shown, const Settings& /*settings*/) {
  std::string text = formatted("An image with noise of {:.1f} levels, and the same denoised.",
                               shown.number("sigma"));
  if (shown.numbers().contains("psnr")) {
    text += formatted(" Its quality goes from {} to {}.", decibels(shown, "noisy_psnr"),
                      decibels(shown, "psnr"));
  }
  return text;
}

void draw_coded(Scene& scene, const std::string& name, std::string_view title,
                const std::string& words, float width) {
  width = image_panel(scene, name, title, decibels(scene.shown, name + "_psnr"),
                      {.layer = {name}, .compares = true}, width);
  caption(scene.ui, words, width);
}

void draw_jpeg(Scene& scene, float width) {
  draw_coded(scene, "jpeg", "JPEG",
             formatted("{:.2f} bits a pixel, at quality {}", scene.shown.number("jpeg_bits"),
                       scene.shown.number("quality")),
             width);
}

void draw_restored(Scene& scene, float width) {
  draw_coded(scene, "restored", "Restored", "The same file, decoded with the prior", width);
}

void draw_coarse_map(Scene& scene, float width) {
  draw_coded(
      scene, "map", "Map alone",
      formatted("{:.2f} bits a pixel of rounded covariances", scene.shown.number("map_bits")),
      width);
}

std::string compress_summary(const Shown& shown, const Settings& /*settings*/) {
  return formatted(
      "At {:.2f} bits a pixel, JPEG gives {}, the same file restored gives {}, and a coarse map "
      "gives {}.",
      shown.number("jpeg_bits"), decibels(shown, "jpeg_psnr"), decibels(shown, "restored_psnr"),
      decibels(shown, "map_psnr"));
}

}  // namespace

Page denoise_page() {
  Control added{"add-noise", "Add noise", kSlider,
                stops({0, 5, 10, 15, 25, 35, 50, 75}, " levels")};
  added.stops.front().label = "none";
  return {.name = "denoise",
          .label = "Denoise",
          .question = "Can few dimensions tell picture from noise?",
          .introduction =
              "Noise fills every dimension alike, and a picture only a few. So we gather patches "
              "that look alike, and keep the eigenvalues that stand above the noise. For a "
              "photograph that is noisy already, add none.",
          .task = "denoise",
          .command = "denoise",
          .options = protocol::defaults_of<DenoiseOptions>,
          .defaults = {{"image", "chelsea"},
                       {"max-size", "512"},
                       {"slow-motion", "false"},
                       {"x", "38"},
                       {"y", "30"}},
          .controls = {added, image_control(), compare_control(), zoom_control(),
                       advanced({"sigma", "Noise to remove", kSlider,
                                 optional_stops("estimated", {2, 5, 10, 15, 25, 35, 50, 75})}),
                       advanced({"strength", "Strength", kSlider, stops({0.5, 0.7, 1, 1.4, 2})}),
                       advanced(colour_control()), advanced(size_control())},
          .rows = {{145, {{"original", draw_noisy}, {"result", draw_denoised}}},
                   {200, {{"difference", draw_removed}, {"eigenvalues", draw_eigenvalues}}}},
          .saves = {"image", "noisy"},
          .summary = denoise_summary};
}

Page compress_page() {
  return {.name = "compress",
          .label = "Compress",
          .question = "What is the best picture for these bytes?",
          .introduction =
              "The paper suggests storing only a coarse map. Here it meets a JPEG file of the same "
              "size, and the same JPEG decoded with the knowledge that pictures have few local "
              "dimensions. More decibels are better.",
          .task = "compress",
          .command = "",
          .options = protocol::defaults_of<protocol::SynthesizeOptions>,
          .defaults = {{"image", "chelsea"},
                       {"grey", "true"},
                       {"max-size", "384"},
                       {"window", "8"},
                       {"steps", "300"},
                       {"slow-motion", "false"}},
          .controls = {{"bits", "Size", kSlider,
                        stops({0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2}, " bits a pixel")},
                       image_control(),
                       compare_control(),
                       zoom_control(),
                       advanced(window_control()),
                       advanced(stride_control()),
                       advanced(colour_control()),
                       advanced(size_control()),
                       advanced(steps_control())},
          .rows = {{145, {{"jpeg", draw_jpeg}, {"restored", draw_restored}}},
                   {145, {{"original", draw_original}, {"map", draw_coarse_map}}}},
          .main_rows = 2,
          .saves = {"jpeg", "restored"},
          .summary = compress_summary};
}

}  // namespace lowdim::app
