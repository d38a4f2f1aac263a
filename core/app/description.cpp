#include <nlohmann/json.hpp>

#include "app/window.h"

namespace lowdim::app {
namespace {

Json describe_control(const Control& control, const Settings& settings) {
  constexpr std::string_view kStyles[] = {"slider", "choice", "switch"};
  const ControlState state = state_of(control, settings);
  Json json = {{"setting", control.setting},
               {"label", control.label},
               {"help", settings.field(control.setting).about.help},
               {"style", kStyles[static_cast<int>(control.style)]},
               {"advanced", control.advanced},
               {"stop", state.stop},
               {"text", state.text}};
  for (const Control::Stop& stop : control.stops) {
    json["stops"].push_back({{"value", stop.value}, {"label", stop.text()}});
  }
  return json;
}

std::string joined(const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& each : sentences)
    text += (text.empty() || each.empty() ? "" : " ") + each;
  return text;
}

std::string summary(const App& app) {
  std::vector<std::string> sentences;
  for (const Row& row : shown_rows(app)) {
    for (const Panel& panel : row.panels) {
      if (panel.words) sentences.push_back(panel.words(app.session().shown(), app.settings()));
    }
  }
  if (app.settings().on("test")) sentences.push_back(app.trials().words());
  return joined(sentences);
}

}  // namespace

Json Window::describe() const {
  const Page& page = app_.page();
  const Settings& settings = app_.settings();
  const Session& session = app_.session();
  const Progress& progress = session.progress();
  const bool pictured = !session.shown().empty();
  Json json = {{"page", page.name},
               {"question", page.question},
               {"summary", pictured ? summary(app_) : ""},
               {"remark", joined(app_.remarks())},
               {"status", app_.status()},
               {"failure", app_.failure()},
               {"files", app_.own_files()},
               {"pictured", pictured},
               {"preparing", app_.preparing()},
               {"hasSteps", page.has_steps},
               {"hasSeed", settings.uses("seed")},
               {"running", session.running()},
               {"done", progress.done && !app_.preparing()},
               {"steps", progress.steps},
               {"mostSteps", progress.most_steps},
               {"seconds", progress.seconds},
               {"stopReason", progress.stop_reason},
               {"threads", progress.threads},
               {"dark", app_.dark()},
               {"height", content_height_},
               {"frames", frames_},
               {"focused", ui_.focused}};
  for (const char* name : {"settings", "numbers", "regions"}) json[name] = Json::object();
  for (const char* name : {"controls", "presets", "notices"}) json[name] = Json::array();
  for (const auto& [name, value] : settings.changed()) json["settings"][name] = value;
  for (const auto& [name, value] : session.shown().numbers()) json["numbers"][name] = value;
  if (pictured) {
    json["numbers"]["file_width"] = settings.input().size.width;
    json["numbers"]["file_height"] = settings.input().size.height;
  }
  for (const auto& [name, area, grab] : ui_.regions) {
    json["regions"][name] = {area.Min.x, area.Min.y, area.GetWidth(), area.GetHeight()};
  }
  for (const Control& control : app_.controls())
    json["controls"].push_back(describe_control(control, settings));
  for (const Preset& preset : app_.presets()) {
    json["presets"].push_back({{"label", preset.label}, {"active", app_.matches(preset)}});
  }
  for (const Notice& notice : app_.notices())
    json["notices"].push_back({{"text", notice.text}, {"error", notice.error}});
  return json;
}

}  // namespace lowdim::app
