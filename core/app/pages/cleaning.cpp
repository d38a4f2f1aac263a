// The uses that the paper proposes in section 5: denoising and compression.

#include "app/pages/pages.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;

std::string decibels(const Shown& shown, std::string_view name) {
  return shown.numbers().contains(name) ? formatted("{:.1f} dB", shown.number(name)) : "";
}

bool adds_noise(const Settings& settings) { return settings.number("add-noise") > 0; }
bool saves_whole(const Settings& settings) { return settings.saves_whole(); }
bool restores(const Settings& settings) { return settings.restores(); }
bool compresses(const Settings& settings) { return !settings.restores(); }

std::string noise_words(const Shown& shown, const Settings& settings) {
  if (shown.number("noise_found") == 0) return "No noise was found.";
  return formatted("The noise is {} {:.1f} levels.",
                   settings.get("sigma").empty() ? "estimated at" : "taken as",
                   shown.number("sigma"));
}

void draw_noisy(Scene& scene, float width) {
  width =
      image_panel(scene, "original", adds_noise(scene.settings) ? "With noise added" : "As it is",
                  decibels(scene.shown, "noisy_psnr"), {{"original"}}, width);
  caption(scene.ui, scene.shown.empty() ? "" : noise_words(scene.shown, scene.settings), width);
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

std::string denoised_words(const Shown& shown, const Settings& /*settings*/) {
  if (!shown.numbers().contains("psnr")) return "It is shown denoised.";
  return formatted("Denoising takes its quality from {} to {}.", decibels(shown, "noisy_psnr"),
                   decibels(shown, "psnr"));
}

std::string denoise_remark(const Shown& shown, const Settings& settings) {
  if (settings.saves_whole() && !settings.on("detail")) {
    return "Scaling a photograph down hides most of its noise. Preview the middle to see what is "
           "removed at full size.";
  }
  return shown.number("noise_found") == 0
             ? "There is nothing to remove, so the picture is unchanged."
             : "";
}

void draw_coded(Scene& scene, const std::string& name, std::string_view title,
                const std::string& words, float width) {
  width = image_panel(scene, name, title, decibels(scene.shown, name + "_psnr"),
                      {.layer = {name}, .compares = true}, width);
  caption(scene.ui, words, width);
}

void draw_jpeg(Scene& scene, float width) {
  if (scene.settings.restores()) {
    width = image_panel(scene, "jpeg", "Your JPEG", "", {{"original"}}, width);
    return caption(scene.ui, "As any viewer decodes it", width);
  }
  draw_coded(scene, "jpeg", "JPEG",
             formatted("{:.2f} bits a pixel, at quality {}", scene.shown.number("jpeg_bits"),
                       scene.shown.number("quality")),
             width);
}

std::string jpeg_words(const Shown& shown, const Settings& settings) {
  if (settings.restores()) return "Your JPEG file is shown as any viewer decodes it.";
  return formatted("At {:.2f} bits a pixel, JPEG gives {}.", shown.number("jpeg_bits"),
                   decibels(shown, "jpeg_psnr"));
}

void draw_restored(Scene& scene, float width) {
  draw_coded(scene, "restored", "Restored", "The same file, decoded with the prior", width);
}

std::string restored_words(const Shown& shown, const Settings& settings) {
  if (settings.restores()) return "The same file is shown restored.";
  return formatted("The same file, restored, gives {}.", decibels(shown, "restored_psnr"));
}

std::string map_words(const Shown& shown, const Settings& /*settings*/) {
  if (!shown.picture("map")) {
    return formatted("No map is that small. The smallest takes {:.2f} bits a pixel.",
                     shown.number("map_bits"));
  }
  return formatted(
      "Rounded covariances of {:.2f} bits a pixel give {}{}.", shown.number("map_bits"),
      decibels(shown, "map_psnr"),
      shown.number("channels") > 1 ? ", in grey: colour would take eight times the numbers" : "");
}

void draw_coarse_map(Scene& scene, float width) {
  draw_coded(scene, "map", "Map alone",
             scene.shown.empty() ? "" : map_words(scene.shown, scene.settings), width);
}

std::string compress_remark(const Shown& /*shown*/, const Settings& settings) {
  return settings.restores()
             ? "This is your own JPEG file, and it is not compressed again. There is no "
               "original to score it against, so judge by eye, zoomed in."
             : "";
}

Panel only_if(Condition condition, Panel panel) {
  panel.only_if = condition;
  return panel;
}

}  // namespace

Page denoise_page() {
  Control added{"add-noise", "Add noise", kSlider,
                stops({0, 5, 10, 15, 25, 35, 50, 75}, " levels")};
  added.stops.front().label = "none";
  return {
      .name = "denoise",
      .label = "Denoise",
      .question = "Can few dimensions tell picture from noise?",
      .introduction =
          "Noise fills every dimension alike, and a picture only a few. So we gather patches "
          "that look alike, and keep the eigenvalues that stand above the noise. Your own "
          "photograph is cleaned as it is.",
      .task = "denoise",
      .command = "denoise",
      .options = protocol::defaults_of<DenoiseOptions>,
      .defaults = {{"image", "chelsea"},
                   {"max-size", "512"},
                   {"slow-motion", "false"},
                   {"x", "38"},
                   {"y", "30"}},
      .own_defaults = {{"add-noise", "0"}},
      .controls = {added, image_control(), colour_control(), detail_control(), compare_control(),
                   zoom_control(),
                   advanced({"sigma", "Noise to remove", kSlider,
                             optional_stops("estimated", {2, 5, 10, 15, 25, 35, 50, 75})}),
                   advanced({"strength", "Strength", kSlider, stops({0.5, 0.7, 1, 1.4, 2})}),
                   advanced(size_control())},
      .rows = {{145,
                {{"original", draw_noisy, noise_words}, {"result", draw_denoised, denoised_words}}},
               {200, {{"difference", draw_removed}, eigenvalues_panel()}}},
      .saves = {{"image", "Image"},
                {"preview", "Preview", true, saves_whole},
                {"noisy", "Noisy", false, adds_noise}},
      .remark = denoise_remark};
}

Page compress_page() {
  return {.name = "compress",
          .label = "Compress",
          .question = "What is the best picture for these bytes?",
          .introduction =
              "The paper suggests storing only a coarse map. Here it meets a JPEG file of the same "
              "size, and the same JPEG decoded with the knowledge that pictures have few local "
              "dimensions. More decibels are better. Open a JPEG file of your own to restore it.",
          .task = "compress",
          .command = "",
          .options = protocol::defaults_of<protocol::SynthesizeOptions>,
          .defaults = {{"image", "chelsea"},
                       {"grey", "true"},
                       {"max-size", "384"},
                       {"window", "8"},
                       {"steps", "300"},
                       {"slow-motion", "false"}},
          .own_defaults = {{"grey", "false"}},
          .controls = {{"bits", "Size", kSlider,
                        stops({0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2}, " bits a pixel"), false,
                        compresses},
                       image_control(),
                       colour_control(),
                       detail_control(),
                       compare_control(),
                       zoom_control(),
                       advanced(window_control()),
                       advanced(stride_control()),
                       advanced(size_control()),
                       advanced(steps_control())},
          .rows = {{145,
                    {{"jpeg", draw_jpeg, jpeg_words}, {"restored", draw_restored, restored_words}}},
                   {145,
                    {only_if(compresses, original_panel()),
                     {"map", draw_coarse_map, map_words, compresses},
                     {"difference", draw_removed, nullptr, restores}},
                    2}},
          .main_rows = 2,
          .saves = {{"jpeg", "JPEG", false, compresses},
                    {"restored", "Restored"},
                    {"preview", "Preview", true, saves_whole}},
          .remark = compress_remark};
}

}  // namespace lowdim::app
