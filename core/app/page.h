#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lowdim/lowdim.h"
#include "protocol/message.h"
#include "protocol/task_kinds.h"

// A page is data, from which both the ImGui app and an embedded figure's HTML controls are made.
namespace lowdim::app {

class Settings;
class Shown;
struct Scene;

// Settings by name, as text.
using Values = protocol::ByName<std::string>;

// A way to change a setting. Its field has its help and its range.
struct Control {
  enum class Style { kSlider, kChoice, kSwitch };

  struct Stop {
    std::string value;
    std::string label{};  // if it is not the value

    const std::string& text() const { return label.empty() ? value : label; }
  };

  std::string_view setting;
  std::string_view label;
  Style style;
  std::vector<Stop> stops;  // for a switch, off and then on
  bool advanced = false;
};

// A link may hold a value between a slider's stops. It is shown at the nearest, as what it is.
struct ControlState {
  int stop;
  std::string text;
};
ControlState state_of(const Control& control, const Settings& settings);

struct Preset {
  std::string_view label;
  Values values;
};

struct Panel {
  std::string_view name;
  void (*draw)(Scene& scene, float width);
  std::string_view only_if{};  // a switch that must be on
};

// Panels that stand in a row while each can be this wide.
struct Row {
  float least_width;
  std::vector<Panel> panels;
  int places = 0;  // to make room for, if more than its panels
};

struct Page {
  std::string_view name;
  std::string_view label;
  std::string_view question;
  std::string_view introduction;

  std::string_view task;       // the engine's
  std::string_view command;    // that runs the same job, if there is one
  const Fields& (*options)();  // of that job
  bool has_steps = true;
  bool has_own_images = false;  // and does not take the photograph of the other pages
  Values defaults;

  std::vector<Preset> presets{};
  std::vector<Control> controls;
  std::vector<Row> rows;
  std::size_t main_rows = 1;  // the first few are the figure, and the rest its details
  std::vector<std::string_view> saves{};
  std::string_view handover{};  // the label of a button that takes the result to `synthesize`

  // What the pictures show, in words.
  std::string (*summary)(const Shown& shown, const Settings& settings);

  // What there is to learn from these settings, or nothing.
  std::string_view (*remark)(const Settings& settings) = nullptr;
};

const std::vector<Page>& pages();
const Page& find_page(std::string_view name);

}  // namespace lowdim::app
