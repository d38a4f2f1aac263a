// From settings to a running job.
#include "app/app.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "lowdim/error.h"

namespace lowdim::app {
namespace {

constexpr std::string_view kFirstPage = "synthesize";
constexpr double kNoticeSeconds = 4;
constexpr std::size_t kMostNotices = 4;

}  // namespace

App::App(Shell& shell) : shell_(shell), session_(shell) {
  for (const Page& each : pages()) settings_.emplace_back(each);
  accepted_ = settings_;
  turn_to(kFirstPage);
}

void App::turn_to(std::string_view name) {
  const std::size_t next = &find_page(name) - pages().data();
  if (std::exchange(page_, next) == next) return;
  session_.drop();
  session_.set_running(true);
  started_.reset();
  running_.reset();
}

void App::configure(const std::vector<std::pair<std::string, std::string>>& entries) {
  notices_.clear();
  const auto named =
      std::ranges::find(entries, "page", [](const auto& entry) { return entry.first; });
  set("page", named == entries.end() ? std::string(kFirstPage) : named->second);
  const Settings before = std::exchange(settings(), Settings(page()));
  for (const auto& [name, value] : entries) {
    if (name == "stride" || name == "page") continue;
    try {
      settings().set(name, value);
    } catch (const Error& error) {
      tell(error);
    }
  }
  for (const auto& [name, value] : entries) {
    if (name != "stride") continue;
    const std::string window = settings().get("window");
    const bool window_given = settings().changed().contains("window");
    set(name, value);
    if (window_given && !settings().is("window", window)) {
      tell(formatted("stride '{}' is more than window '{}'", value, window), true);
      settings().set("window", window);
    }
  }
  set("theme", settings().get("theme"));

  std::vector<std::string_view> known{"all"};
  for (const Row& row : page().rows) {
    for (const Panel& panel : row.panels) known.push_back(panel.name);
  }
  check_names("panels", known);
  known = {"all", "presets"};
  for (const Control& control : page().controls) known.push_back(control.setting);
  check_names("controls", known);
  if (!started_ || before.job_options() != settings().job_options()) {
    session_.set_running(settings().on("autorun"));
  }
}

void App::check_names(std::string_view setting, const std::vector<std::string_view>& known) {
  for (const std::string& name : split(settings().get(setting), ',')) {
    if (std::ranges::count(known, name) > 0) continue;
    std::string list;
    for (const std::string_view each : known)
      list += formatted("{}{}", list.empty() ? "" : ", ", each);
    tell(formatted("{} '{}' is not one of {}", setting, name, list), true);
  }
}

void App::set(std::string_view name, const std::string& value) {
  try {
    if (name == "page") return turn_to(value);
    settings().set(name, value);
    // A photograph goes along from page to page, except to and from those with their own.
    const auto file = files_.find(value);
    const bool one_image = name == "image" && !page().has_own_images &&
                           (file == files_.end() || file->second.kind == "image");
    for (Settings& other : settings_) {
      if (name == "theme" || (one_image && !other.page().has_own_images)) other.set(name, value);
    }
  } catch (const Error& error) {
    tell(error);
  }
}

void App::apply(const Preset& preset) {
  for (const auto& [name, value] : preset.values) set(name, value);
  act("run");
}

bool App::matches(const Preset& preset) const {
  return std::ranges::all_of(
      preset.values, [&](const auto& entry) { return settings().is(entry.first, entry.second); });
}

void App::tell(std::string text, bool error) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; });
  if (notices_.size() == kMostNotices) notices_.erase(notices_.begin());
  notices_.push_back({std::move(text), error});
}

void App::tell(const Error& error) { tell(error.message(protocol::with_hyphens), true); }

bool App::dark() const {
  const std::string theme = settings().get("theme");
  return theme == "auto" ? surroundings.prefers_dark : theme == "dark";
}

OptionFilter App::options_in_use() const {
  const auto file = files_.find(settings().images().front());
  if (file == files_.end() || file->second.kind != "map") return nullptr;
  return [](const Field& field) { return !protocol::is_for_analysis(field); };
}

JobRequest App::job_request() const {
  JobRequest request{std::string(page().task),
                     settings().images(),
                     settings().job_options(options_in_use()),
                     {},
                     settings().job_view()};
  for (const auto& [name, value] : request.options) {
    if (settings().names_file(name)) request.files.emplace(name, value);
  }
  return request;
}

bool App::preparing() const { return session_.failure().empty() && running_ != job_request(); }

void App::receive(const Json& reply) {
  session_.receive(reply);
  update();
}

void App::update() {
  std::erase_if(notices_, [](const Notice& notice) {
    return !notice.error && notice.age.seconds() > kNoticeSeconds;
  });
  const JobRequest request = job_request();
  if (std::exchange(engine_number_, session_.engine_number()) != engine_number_) {
    awaited_.clear();
    running_.reset();
    // After a failure it is for the user to try again.
    started_ = session_.failure().empty() ? std::nullopt : std::optional(request);
  }
  if (started_ != request) {
    bool ready = true;
    for (const auto& [option, name] : request.files) ready = has_open(name) && ready;
    for (const std::string& name : request.inputs) ready = has_open(name) && ready;
    if (ready) {
      started_ = request;
      close_unused_files(request);
      session_.start(request, [this, request, taken = settings()](const Outcome& outcome) {
        running_.reset();
        if (outcome.error.empty()) {
          accepted_[page_] = taken;
          running_ = request;
        } else if (request == job_request()) {
          refuse(outcome.error, outcome.option, outcome.concerns);
        }
      });
    }
  }
  const auto [x, y] =
      pointed_.value_or(std::pair(settings().number("x") / 100, settings().number("y") / 100));
  session_.probe(x, y);
  using enum Session::Pace;
  session_.pump(surroundings.reduced_motion    ? kResultOnly
                : settings().on("slow-motion") ? kSlowMotion
                                               : kFull,
                surroundings.visible && started_ == request);
}

// Goes back on the option at fault, or those that name the file at fault, or else on all that are
// new to the engine.
void App::refuse(const std::string& reason, const std::string& option, const std::string& file) {
  tell(reason, true);
  const Settings& accepted = accepted_[page_];
  std::vector<std::string> changed{"image"};
  changed.append_range(settings().job_view() | std::views::keys);
  for (const Field& field : page().options())
    changed.push_back(protocol::with_hyphens(field.about.name));
  std::erase_if(changed,
                [&](const auto& name) { return settings().get(name) == accepted.get(name); });
  const auto blamed = [&](const std::string& name) {
    return option.empty() ? !file.empty() && settings().get(name) == file : name == option;
  };
  if (std::ranges::any_of(changed, blamed)) std::erase_if(changed, std::not_fn(blamed));
  for (const std::string_view name : changed) set(name, accepted.get(name));
  if (changed.empty()) session_.fail(reason);
  started_ = changed.empty() ? job_request() : running_;
}

}  // namespace lowdim::app
