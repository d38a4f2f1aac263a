#include "app/pages/pages.h"

namespace lowdim::app {

using enum Control::Style;

std::vector<Control::Stop> stops(std::initializer_list<double> values, std::string_view unit) {
  std::vector<Control::Stop> result;
  for (const double value : values) {
    const std::string text =
        value >= 1000 ? std::to_string(static_cast<int>(value)) : short_number(value);
    result.push_back({text, (value >= 1000 ? with_commas(value) : text) + std::string(unit)});
  }
  return result;
}

std::vector<Control::Stop> optional_stops(std::string_view absent,
                                          std::initializer_list<double> values) {
  std::vector<Control::Stop> result = stops(values);
  result.insert(result.begin(), {"", std::string(absent)});
  return result;
}

Control switch_control(std::string_view setting, std::string_view label) {
  return {setting, label, kSwitch, {{"false"}, {"true"}}};
}

Control advanced(Control control) {
  control.advanced = true;
  return control;
}

Control only_if(Condition condition, Control control) {
  control.only_if = condition;
  return control;
}

bool has_original(const Settings& settings) { return !settings.has_map(); }

bool has_still_original(const Settings& settings) {
  return has_original(settings) && !settings.is_live();
}

std::vector<Save> synthesis_saves() {
  return {{"image", "Image"}, {"map", "Map", false}, {"bank", "Bank", false}};
}

// Each frame is matched only roughly, and from the last.
Values camera_defaults() { return {{"max-size", "256"}, {"steps", "60"}, {"tolerance", "0.02"}}; }

Control image_control() {
  Control control{"image", "Image", kChoice, {}};
  for (const std::string_view name : kPhotoNames)
    control.stops.push_back({std::string(name), capitalized(name)});
  return control;
}

Control window_control() {
  return {"window", "Window", kSlider,
          stops({4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256}, " px")};
}

Control stride_control() {
  Control control{"stride", "Stride", kSlider, stops({1, 2, 3, 4, 6, 8, 12, 16, 32, 64}, " px")};
  control.stops.insert(control.stops.begin(), {"", "Usual"});
  return control;
}

Control bank_control() {
  return {"bank", "Filters", kChoice, {{"", "Usual"}, {"4"}, {"7"}, {"10"}, {"12"}}};
}

Control compare_control() {
  return {"compare", "Against the original",
          kChoice,   {{"off", "Side by side"}, {"wipe", "Wipe"}, {"flicker", "Flicker"}},
          false,     has_original};
}

Control zoom_control() {
  Control control{"zoom", "Zoom", kSlider, stops({1, 2, 3, 4, 6, 8, 12, 16}, "×")};
  control.stops.insert(control.stops.begin(), {"0", "fit"});
  return control;
}

Control size_control() {
  return {"max-size", "Working size", kSlider,
          stops({128, 180, 256, 384, 512, 768, 1024, 2048}, " px")};
}

Control detail_control() {
  return only_if(
      [](const Settings& settings) {
        return settings.is_scaled_down() && is_own_file(settings.get("image"));
      },
      {"detail", "Preview", kChoice, {{"false", "All, scaled down"}, {"true", "The middle"}}});
}

Control scales_control() {
  return {"scales", "Scales", kSlider, optional_stops("usual", {1, 2, 3, 4, 5, 6})};
}

Control colour_control() { return {"grey", "Colour", kSwitch, {{"true"}, {"false"}}}; }

Control steps_control() {
  return {"steps", "Most steps", kSlider,
          optional_stops("by method", {30, 100, 300, 600, 1000, 3000, 10000})};
}

Control seed_control() { return {"seed", "Seed", kSlider, stops({0, 1, 2, 3, 4, 5, 6, 7, 8, 9})}; }

Control slow_motion_control() { return switch_control("slow-motion", "Start in slow motion"); }

}  // namespace lowdim::app
