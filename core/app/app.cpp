// From settings to a running job.
#include "app/app.h"

#include <algorithm>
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
      tell(error.what(), true);
    }
  }
  for (const auto& [name, value] : entries) {
    if (name != "stride") continue;
    const std::string window = settings().get("window");
    const bool window_given = settings().changed().contains("window");
    set(name, value);
    if (window_given && !settings().is("window", window)) {
      tell(std::format("stride '{}' is more than window '{}'", value, window), true);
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
  if (!started_ || before.job_options(~0U) != settings().job_options(~0U)) {
    session_.set_running(settings().on("autorun"));
  }
}

void App::check_names(std::string_view setting, const std::vector<std::string_view>& known) {
  for (const std::string& name : split(settings().get(setting), ',')) {
    if (std::ranges::count(known, name) > 0) continue;
    std::string list;
    for (const std::string_view each : known)
      list += std::format("{}{}", list.empty() ? "" : ", ", each);
    tell(std::format("{} '{}' is not one of {}", setting, name, list), true);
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
    tell(error.what(), true);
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

bool App::dark() const {
  const std::string theme = settings().get("theme");
  return theme == "auto" ? surroundings.prefers_dark : theme == "dark";
}

unsigned App::job_groups() const {
  const auto file = files_.find(settings().images().front());
  const bool from_map = file != files_.end() && file->second.kind == "map";
  return from_map ? page().groups & ~(Option::kReading | Option::kMap) : Option::kAllGroups;
}

JobRequest App::job_request() const {
  const bool takes_bank = (job_groups() & page().groups & find_option("bank").group) != 0;
  std::vector<std::string> inputs = settings().images();
  if (settings().takes("mix")) inputs.push_back(settings().get("mix-with"));
  return {std::string(page().task), inputs, takes_bank ? settings().bank_file() : "",
          settings().job_options(job_groups()), settings().job_view()};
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
    bool ready = request.bank.empty() || has_open(request.bank);
    for (const std::string& name : request.inputs) ready = has_open(name) && ready;
    if (ready) {
      started_ = request;
      session_.start(request, [this, request, taken = settings()](const Outcome& outcome) {
        if (outcome.error.empty()) {
          accepted_[page_] = taken;
          running_ = request;
        } else if (request == job_request()) {
          refuse(outcome.error);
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

// Goes back on the settings that the reason or the file names, or else on all that are new to the
// engine.
void App::refuse(const std::string& reason, const std::string& file) {
  tell(reason, true);
  const Settings& accepted = accepted_[page_];
  std::vector<std::string_view> changed{"image", "mix-with"};
  const Values view = settings().job_view();
  for (const auto& [name, value] : view) changed.push_back(name);
  for (const Option& option : option_table()) changed.push_back(option.name);
  std::erase_if(changed, [&](auto name) { return settings().get(name) == accepted.get(name); });
  const auto blamed = [&](std::string_view name) {
    return reason.starts_with(name) || (!file.empty() && settings().get(name) == file) ||
           reason.find(std::format("'{}'", settings().get(name))) != std::string::npos;
  };
  if (std::ranges::any_of(changed, blamed)) std::erase_if(changed, std::not_fn(blamed));
  for (const std::string_view name : changed) set(name, accepted.get(name));
  if (changed.empty()) session_.fail(reason);
  started_ = changed.empty() ? job_request() : running_;
}

}  // namespace lowdim::app
