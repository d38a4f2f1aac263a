// Windows that grow away from the point of gaze, and a test of the reader's eyes.
#include <cmath>

#include "app/pages/pages.h"
#include "app/widgets/buttons.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

using enum Control::Style;

constexpr double kFlickerSeconds = 0.6;
constexpr ImU32 kMarker = IM_COL32(255, 196, 61, 255);
constexpr ImU32 kShade = IM_COL32(0, 0, 0, 170);
constexpr ImU32 kBlank = IM_COL32(119, 119, 119, 255);

bool looking(const Settings& settings) { return !settings.on("test"); }

ImVec2 pair_of(const Shown& shown, std::string_view x, std::string_view y) {
  return {static_cast<float>(shown.number(x, 1)), static_cast<float>(shown.number(y, 1))};
}

// A whole picture, which neither zooms nor pans: the distance from the cross is what matters.
struct GazeView {
  GazeView(Scene& its_scene, const std::string& name, float width)
      : scene(its_scene),
        area(target(scene.ui, name + "-view", {width, image_height(scene, width)})),
        size(pair_of(scene.shown, "width", "height")),
        scale(std::min(area.area.GetWidth() / size.x, area.area.GetHeight() / size.y)),
        frame(area.area.GetCenter() - size * scale / 2, area.area.GetCenter() + size * scale / 2),
        fixation(pair_of(scene.shown, "fixation_x", "fixation_y")) {}

  ImVec2 on_screen(ImVec2 pixel) const { return frame.Min + (pixel + ImVec2(0.5F, 0.5F)) * scale; }

  void draw(std::string_view picture) const {
    ImGui::GetWindowDrawList()->AddRectFilled(frame.Min, frame.Max, kBlank);
    if (const Picture* found = scene.shown.picture(picture)) scene.renderer.draw(*found, {}, frame);
  }

  void draw_cross() const {
    const ImVec2 at = scene.ui.snapped(on_screen(fixation));
    if (scene.shown.empty() || !frame.Contains(at)) return;
    for (const auto& [colour, rim] : {std::pair(kShade, 1.5F), std::pair(kMarker, 0.0F)}) {
      for (const ImVec2 arm : {ImVec2(7 + rim, 1 + rim), ImVec2(1 + rim, 7 + rim)}) {
        ImGui::GetWindowDrawList()->AddRectFilled(at - arm, at + arm, colour);
      }
    }
  }

  // By a click, or by the arrow keys.
  void move_fixation() const {
    const ImVec2 step(static_cast<float>(area.key_step(ImGuiKey_LeftArrow, ImGuiKey_RightArrow)),
                      static_cast<float>(area.key_step(ImGuiKey_UpArrow, ImGuiKey_DownArrow)));
    const bool clicked = area.pressed && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    if (scene.shown.empty() || (!clicked && step.x == 0 && step.y == 0)) return;
    const ImVec2 wanted =
        clicked ? (ImGui::GetMousePos() - frame.Min) / scale : fixation + step * 16;
    const ImVec2 pixel = ImFloor(ImClamp(wanted, {0, 0}, size - ImVec2(1, 1)));
    scene.app.set("fixation", formatted("{},{}", pixel.x, pixel.y));
  }

  Scene& scene;
  Target area;
  ImVec2 size;
  float scale;  // points to a pixel
  ImRect frame;
  ImVec2 fixation;
};

// Each is drawn at half its height, where it is half as wide as it is long.
void draw_outlines(const GazeView& view) {
  const Shown& shown = view.scene.shown;
  const std::span centres = shown.series("window_centres");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(view.frame.Min, view.frame.Max, true);
  list.AddRectFilled(view.frame.Min, view.frame.Max, IM_COL32(8, 10, 18, 70));
  for (std::size_t i = 0; i + 1 < centres.size(); i += 2) {
    const ImVec2 centre(centres[i], centres[i + 1]);
    const ImVec2 outward = centre - view.fixation;
    const float length =
        static_cast<float>(shown.number("scaling")) * std::hypot(outward.x, outward.y) * view.scale;
    list.AddEllipse(view.on_screen(centre), {length / 2, length / 4}, faded(kMarker, 0.8F),
                    std::atan2(outward.y, outward.x), length < 16 ? 8 : 24, 1);
  }
  list.AddCircle(view.on_screen(view.fixation),
                 static_cast<float>(shown.number("fovea")) * view.scale, IM_COL32_WHITE, 48, 1.5F);
  list.PopClipRect();
}

void draw_windows(Scene& scene, float width) {
  width = image_width(scene, width);
  const bool outlined = scene.settings.on("outlines");
  panel_title(scene.ui, outlined ? "Original, and its windows" : "Original", width);
  const GazeView view(scene, "original", width);
  view.move_fixation();
  view.draw("original");
  if (outlined && !scene.shown.empty()) draw_outlines(view);
  view.draw_cross();
  caption(scene.ui,
          outlined ? "Click to move the cross. One window in nine is drawn. Inside the circle, the "
                     "pixels are kept."
                   : "Click to move the cross.",
          width);
}

std::string windows_words(const Shown& shown, const Settings& /*settings*/) {
  return formatted("On the original, {} windows grow away from a cross at {:.0f}, {:.0f}.",
                   with_commas(shown.number("windows")), shown.number("fixation_x"),
                   shown.number("fixation_y"));
}

void draw_metamer(Scene& scene, float width) {
  width = image_width(scene, width);
  const bool flickers = scene.settings.is("compare", "flicker");
  const double time = ImGui::GetTime() / kFlickerSeconds;
  if (flickers && scene.app.surroundings.visible) {
    scene.ui.wake_in((std::floor(time) + 1 - time) * kFlickerSeconds);
  }
  // A title that changed would draw the eye from the cross.
  panel_title(scene.ui, flickers ? "Metamer and original, in turn" : "Metamer", width);
  const GazeView view(scene, "result", width);
  view.move_fixation();
  view.draw(flickers && static_cast<long long>(time) % 2 == 0 ? "original" : "result");
  view.draw_cross();
  caption(scene.ui, "Look at the cross. Then look away from it, at what you missed.", width);
}

std::string metamer_words(const Shown& shown, const Settings& /*settings*/) {
  return formatted(
      "A metamer is synthesized from their {} covariances. It differs from the original by {}.",
      with_commas(shown.number("measurements")), percent(shown.number("relative_error")));
}

void draw_test(Scene& scene, float width) {
  Trials& trials = scene.app.trials();
  const bool ready = scene.app.session().progress().done && !scene.app.preparing() &&
                     scene.app.session().failure().empty();
  width = image_width(scene, width);
  scene.ui.wake_in(trials.update());
  panel_title(scene.ui, "Can you tell them apart?", width);
  const GazeView view(scene, "test", width);
  view.draw(trials.picture());
  view.draw_cross();
  gap(10);

  // The buttons stay in place through a trial, and so keep the keyboard.
  if (trials.begun() && !trials.finished()) {
    const Chip answers[] = {{"answer-first", "The first", trials.asking()},
                            {"answer-second", "The second", trials.asking()}};
    const std::optional pressed = chips(scene.ui, answers, width);
    if (pressed == 0 || ImGui::IsKeyPressed(ImGuiKey_1, false)) trials.answer(true);
    if (pressed == 1 || ImGui::IsKeyPressed(ImGuiKey_2, false)) trials.answer(false);
  } else {
    const Chip begin[] = {{"answer-first",
                           !ready           ? "Making the metamers…"
                           : trials.begun() ? "Again"
                                            : "Begin",
                           ready}};
    if (chips(scene.ui, begin, width) && ready) trials.begin();
  }
  gap(8);
  paragraph(scene.ui.fonts.body, scene.ui.colours.text, trials.words(), width);
}

std::string remark(const Shown& /*shown*/, const Settings& settings) {
  return settings.on("test")
             ? "Nobody has yet measured the scaling at which people stop seeing this "
               "model's metamers. For other models it is 0.25 to 0.5."
             : "";
}

}  // namespace

Page foveate_page() {
  return {
      .name = "foveate",
      .label = "Foveate",
      .question = "What do you miss where you are not looking?",
      .introduction =
          "Away from the point of gaze, vision pools over ever larger regions. Let the windows "
          "grow likewise, and the synthesis is scrambled at its edges. If you cannot tell it "
          "from the original while you look at the cross, it is a metamer.",
      .task = "foveate",
      .command = "synth",
      .options = protocol::defaults_of<protocol::SynthesizeOptions>,
      .follows = true,
      .defaults = {{"image", "chelsea"},
                   {"grey", "true"},
                   {"max-size", "384"},
                   {"scaling", "0.5"},
                   {"slow-motion", "false"}},
      .own_defaults = {{"grey", "false"}},
      .controls = {only_if(looking, {"scaling", "Scaling", kSlider,
                                     stops({0.1, 0.15, 0.2, 0.25, 0.35, 0.5, 0.7, 1, 1.5})}),
                   only_if(
                       looking,
                       {"compare", "Flicker with the original", kSwitch, {{"off"}, {"flicker"}}}),
                   only_if(looking, switch_control("outlines", "Show the windows")),
                   switch_control("test", "Test yourself"), image_control(), colour_control(),
                   advanced({"fovea", "Fovea", kSlider,
                             optional_stops("usual", {4, 8, 16, 24, 32, 48, 64})}),
                   advanced(scales_control()), advanced(bank_control()), advanced(size_control()),
                   advanced(steps_control()), advanced(seed_control()),
                   advanced(slow_motion_control())},
      .rows = {{260,
                {{"original", draw_windows, windows_words, looking},
                 {"result", draw_metamer, metamer_words, looking},
                 {"test", draw_test, nullptr, nullptr, "test"}}}},
      .saves = {{"image", "Image", true, looking}, {"map", "Map", false, looking}},
      .remark = remark};
}

}  // namespace lowdim::app
