// Which panels are drawn, and which of them stand side by side.
#include <algorithm>

#include "app/scene.h"

namespace lowdim::app {
namespace {

// A row that asks for no more than this holds pictures, or plots that do as well beside them.
constexpr float kWidestPicture = 200;

// Neighbours in the list stay together if they are so on the page.
std::vector<Row> in_order(const std::vector<Row>& rows, const std::vector<std::string>& names) {
  std::vector<Row> ordered;
  std::vector<std::string_view> taken;
  const Row* last = nullptr;
  for (const std::string& name : names) {
    for (const Row& row : rows) {
      for (const Panel& panel : row.panels) {
        if ((name != "all" && name != panel.name) || std::ranges::contains(taken, panel.name))
          continue;
        if (&row != last) ordered.push_back({row.least_width, {}});
        ordered.back().panels.push_back(panel);
        taken.push_back(panel.name);
        last = &row;
      }
    }
  }
  return ordered;
}

// A picture alone in its row would fill the screen, and hide the one that it is to be held against.
std::vector<Row> without_lone_pictures(const std::vector<Row>& rows) {
  std::vector<Row> joined;
  for (const Row& row : rows) {
    const bool joins = !joined.empty() &&
                       std::max(joined.back().least_width, row.least_width) <= kWidestPicture &&
                       std::min(joined.back().panels.size(), row.panels.size()) == 1;
    if (!joins) joined.push_back({row.least_width, {}});
    for (const Panel& panel : row.panels) joined.back().panels.push_back(panel);
  }
  return joined;
}

}  // namespace

std::vector<Row> shown_rows(const App& app) {
  const Settings& settings = app.settings();
  std::vector<Row> rows = app.page().rows;
  for (Row& row : rows) {
    std::erase_if(row.panels, [&](const Panel& panel) { return !panel.applies(settings); });
  }
  if (!app.surroundings.embedded) return rows;
  const std::vector<std::string> names = split(settings.get("panels"), ',');
  std::vector<Row> named = without_lone_pictures(in_order(rows, names));
  if (!named.empty()) return named;
  rows.resize(app.page().main_rows);
  return rows;
}

}  // namespace lowdim::app
