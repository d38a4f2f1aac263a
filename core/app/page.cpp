#include "app/page.h"

#include <algorithm>
#include <cmath>

#include "app/pages/pages.h"
#include "app/settings.h"
#include "lowdim/error.h"

namespace lowdim::app {

const std::vector<Page>& pages() {
  static const std::vector<Page> all{explore_page(),  learn_page(),   synthesize_page(),
                                     edit_page(),     foveate_page(), denoise_page(),
                                     compress_page(), texture_page()};
  return all;
}

const Page& find_page(std::string_view name) {
  std::string names;
  for (const Page& page : pages()) {
    if (page.name == name) return page;
    names += formatted("{}{}", names.empty() ? "" : ", ", page.name);
  }
  throw UsageError("page", "'{}' is not one of {}", name, names);
}

bool Panel::applies(const Settings& settings) const {
  return (needs.empty() || settings.on(needs)) && (!only_if || only_if(settings));
}

ControlState state_of(const Control& control, const Settings& settings) {
  const std::vector<Control::Stop>& stops = control.stops;
  for (int i = 0; i < std::ssize(stops); ++i) {
    if (settings.is(control.setting, stops[i].value)) return {i, stops[i].text()};
  }
  if (control.style == Control::Style::kSwitch) return {1, ""};
  const auto distance = [&](const Control::Stop& stop) {
    const double value = std::strtod(stop.value.c_str(), nullptr);
    return stop.value.empty() ? HUGE_VAL : std::abs(value - settings.number(control.setting));
  };
  return {static_cast<int>(std::ranges::min_element(stops, {}, distance) - stops.begin()),
          settings.get(control.setting)};
}

}  // namespace lowdim::app
