// From settings to a running job.
#include "app/app.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "lowdim/error.h"

namespace lowdim::app {
namespace {

constexpr std::string_view kFirstPage = "synthesize";
constexpr std::size_t kMostNotices = 4;

// A notice stays for this long, and then for as long as it takes to read.
constexpr double kNoticeSeconds = 2;
constexpr double kLettersASecond = 18;

}  // namespace

App::App(Shell& shell) : shell_(shell), session_(shell), accepted_(pages().front()) {
  for (const Page& each : pages()) settings_.emplace_back(each);
  turn_to(kFirstPage);
}

void App::turn_to(std::string_view name) {
  const std::size_t next = &find_page(name) - pages().data();
  if (std::exchange(page_, next) == next) return;
  session_.drop();
  session_.set_running(true);
  started_.reset();
  running_.reset();
  accepted_ = settings();
  changed_.clear();
}

void App::configure(const std::vector<std::pair<std::string, std::string>>& entries) {
  notices_.clear();
  changed_.clear();
  const auto given = [&](std::string_view name) {
    return std::ranges::find(entries, name, [](const auto& entry) { return entry.first; });
  };
  change("page", given("page") == entries.end() ? std::string(kFirstPage) : given("page")->second);
  const Settings before = std::exchange(settings(), Settings(page()));

  // The image decides some defaults, so it comes first. The stride is judged by the window.
  if (given("image") != entries.end()) change("image", given("image")->second);
  for (const auto& [name, value] : entries) {
    if (name != "page" && name != "image" && name != "stride") change(name, value);
  }
  if (const auto stride = given("stride"); stride != entries.end()) {
    const std::string window = settings().get("window");
    const bool window_given = settings().changed().contains("window");
    change("stride", stride->second);
    if (window_given && !settings().is("window", window)) {
      tell(formatted("stride '{}' is more than window '{}'", stride->second, window), true);
      settings().set("window", window);
    }
  }
  change("theme", settings().get("theme"));

  // If a link's own file is refused, no other picture is shown in its place.
  for (const auto& [name, value] : settings().changed()) {
    const bool file = name == "image" || settings().names_file(name);
    if (file && looks_like_path(value)) accepted_.set(name, value);
  }

  std::vector<std::string_view> known{"all"};
  const std::vector<std::string> named = split(settings().get("panels"), ',');
  for (const Row& row : page().rows) {
    for (const Panel& panel : row.panels) {
      known.push_back(panel.name);
      const bool wanted = !panel.needs.empty() && std::ranges::contains(named, panel.name);
      if (wanted && given(panel.needs) == entries.end()) change(panel.needs, "true");
    }
  }
  check_names("panels", known);
  known = {"all", "presets"};
  for (const Control& control : page().controls) known.push_back(control.setting);
  check_names("controls", known);
  if (before.get("image") == settings().get("image")) settings().set_input(before.input());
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
  std::erase_if(notices_, [](const Notice& notice) { return notice.error; });
  opening_for_.clear();
  change(name, value);
}

void App::change(std::string_view name, const std::string& value) {
  try {
    if (name == "page") return turn_to(value);
    settings().set(name, value);
    const auto file = files_.find(value);
    const bool map = name == "image" && file != files_.end() && file->second.facts.kind == "map";
    // A map has had its edits.
    for (const Field& option : page().options()) {
      if (map && option.about.group == Field::Group::kEdit) settings().set(option.about.name, "");
    }
    // A photograph goes along from page to page, except to and from those with their own.
    const bool goes_along = name == "image" && !page().has_own_images && !map;
    for (Settings& other : settings_) {
      const Page& there = other.page();
      const bool takes = value == kCamera ? !there.live_defaults.empty() : !there.has_own_images;
      if (name == "theme" || (goes_along && takes)) other.set(name, value);
    }
  } catch (const Error& error) {
    tell(error);
  }
}

void App::apply(const Preset& preset) {
  for (const auto& [name, value] : preset.values) set(name, value);
  act("restart");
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

// The page's own job waits for a bank that it needs, and for a photograph that is being saved.
JobRequest App::due_request() const {
  const std::optional bank = unlearned_bank();
  JobRequest request = bank ? JobRequest::of(learning_of(*bank)) : job_request();
  request.for_file = bank || saves_whole();
  if (!bank && saves_whole()) request.options = settings().whole_options();
  return request;
}

bool App::preparing() const {
  return session_.failure().empty() && (running_ != job_request() || session_.following());
}

void App::receive(const Json& reply) {
  session_.receive(reply);
  update();
}

void App::update() {
  std::erase_if(notices_, [](const Notice& notice) {
    const double reading = static_cast<double>(notice.text.size()) / kLettersASecond;
    return !notice.error && notice.age.seconds() > kNoticeSeconds + reading;
  });
  if (const auto file = files_.find(settings().images().front()); file != files_.end()) {
    settings().set_input(file->second.facts);
  }
  changed_.insert_range(settings().changed() | std::views::keys);
  if (!saves_.empty() && (!session_.failure().empty() || saved_job_ != job_request())) {
    const bool failed = !session_.failure().empty();
    tell("Nothing was saved: " + (failed ? failure() : "the settings changed first"), failed);
    saves_.clear();
  }

  if (std::exchange(engine_number_, session_.engine_number()) != engine_number_) {
    awaited_.clear();
    running_.reset();
    // After a failure it is for the user to try again.
    started_ = session_.failure().empty() ? std::nullopt : std::optional(due_request());
  }
  const JobRequest request = due_request();
  using enum Session::Entry;
  if (started_ != request) {
    session_.forget_failure();
    bool ready = true;
    for (const std::string& name : request.all_files()) ready = has_open(name) && ready;
    if (ready) start(request, can_follow(request) ? kFollowing : kAfresh);
  } else if (running_ == request && session_.failure().empty()) {
    if (session_.following() && session_.progress().done) start(request, kUnseen);
    if (session_.wants_frame() && surroundings.visible && awaited_.emplace(kCamera).second) {
      shell_.fetch(std::string(kCamera));
    }
    save_when_ready(request);
  }

  const auto [x, y] =
      pointed_.value_or(std::pair(settings().number("x") / 100, settings().number("y") / 100));
  session_.probe(x, y);
  using enum Session::Pace;
  session_.pump(surroundings.reduced_motion                      ? kResultOnly
                : settings().on("slow-motion") && saves_.empty() ? kSlowMotion
                : surroundings.draws_in_software                 ? kFewPictures
                                                                 : kFull,
                surroundings.visible && started_ == request);
}

// Whether only the sizes of the windows and the amounts of the edits have changed.
bool App::can_follow(const JobRequest& request) const {
  if (!page().follows || !started_ || session_.paused() || session_.shown().empty()) return false;
  const auto without_amounts = [&](JobRequest each) {
    std::erase_if(each.options, [&](const auto& entry) {
      const Field& option = settings().field(entry.first);
      const Field::Group group = option.about.group;
      return (group == Field::Group::kMap || group == Field::Group::kEdit) && !option.is_source() &&
             option.kind != Field::Kind::kChoice;
    });
    return each;
  };
  return !request.for_file && !started_->for_file && !settings().on("test") &&
         !request.options.contains("start") &&
         without_amounts(request) == without_amounts(*started_);
}

void App::start(const JobRequest& request, Session::Entry entry) {
  started_ = request;
  running_.reset();
  trials_ = {};
  close_unused_files(request);
  session_.start(request, entry, [this, request, taken = settings()](const Outcome& outcome) {
    if (outcome.error.empty()) {
      if (!request.for_file) accepted_ = taken;
      if (started_ == request) running_ = request;
    } else if (request == due_request()) {
      request.for_file ? session_.fail(outcome.error)
                       : refuse(outcome.error, outcome.option, outcome.concerns);
    }
  });
}

// Goes back on the option at fault, or those that name the file at fault, or else on all that are
// new to the engine. If none is new, the page has failed.
void App::refuse(const std::string& reason, const std::string& option, const std::string& file) {
  std::vector<std::string> changed{"image"};
  changed.append_range(settings().job_view() | std::views::keys);
  for (const Field& field : page().options())
    changed.push_back(protocol::with_hyphens(field.about.name));
  std::erase_if(changed,
                [&](const auto& name) { return settings().get(name) == accepted_.get(name); });
  const auto blamed = [&](const std::string& name) {
    return option.empty() ? !file.empty() && settings().get(name) == file : name == option;
  };
  if (std::ranges::any_of(changed, blamed)) std::erase_if(changed, std::not_fn(blamed));
  saves_.clear();
  if (changed.empty()) {
    session_.drop();
    session_.fail(reason);
    started_ = due_request();
    return;
  }
  tell(in_page_words(reason), true);
  const std::vector<std::string> needed = own_files();
  for (const std::string_view name : changed) change(name, accepted_.get(name));
  // A file that was refused is not offered again, unless another page has it.
  for (const std::string& name : needed) {
    const auto refused = files_.find(name);
    const auto has_it = [&](const Settings& each) { return JobRequest::of(each).uses(name); };
    if (refused == files_.end() || std::ranges::any_of(settings_, has_it)) continue;
    shell_.forget(refused->second.source);
    files_.erase(refused);
    session_.close({name});
  }
  started_ = running_;
}

}  // namespace lowdim::app
