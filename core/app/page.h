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

// Whether a part of a page applies. Without one it always does.
using Condition = bool (*)(const Settings& settings);

// Whole sentences that follow the numbers on the screen, or nothing.
using Words = std::string (*)(const Shown& shown, const Settings& settings);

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
  Condition only_if = nullptr;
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
  Words words = nullptr;  // what it shows, for a screen reader
  Condition only_if = nullptr;
  std::string_view needs{};  // a switch that must be on

  bool applies(const Settings& settings) const;
};

struct Save {
  std::string_view what;
  std::string_view label;
  bool grows = true;  // with the job's steps
  Condition only_if = nullptr;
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
  bool follows = false;         // as its windows or edits change, from the picture that it has
  Values defaults;
  Values own_defaults{};   // over those, for the user's own photograph
  Values live_defaults{};  // and for the camera, on a page that takes one

  std::vector<Preset> presets{};
  std::vector<Control> controls;
  std::vector<Row> rows;
  std::size_t main_rows = 1;  // the first few are the figure, and the rest its details
  std::vector<Save> saves{};
  std::string_view handover{};  // the label of a button that takes the result to `synthesize`

  Words remark = nullptr;  // what there is to learn from this result
};

const std::vector<Page>& pages();
const Page& find_page(std::string_view name);

}  // namespace lowdim::app
