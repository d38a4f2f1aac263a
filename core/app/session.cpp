#include "app/session.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

namespace lowdim::app {
namespace {

// The engine works this long between snapshots, and longer where frames are slow to draw.
constexpr double kSliceSeconds = 0.03;
constexpr double kLongestSliceSeconds = 0.4;

// Late in a job the picture changes slowly, and is drawn less often.
constexpr double kLateSliceSeconds = 0.15;

// Slow motion starts at this many steps a second, and each step taken adds one more.
constexpr double kFirstStepRate = 12;

// An engine that is this long at work that nobody wants any more is replaced.
constexpr double kPatienceSeconds = 1;

// A job that is kept from view shows itself after this long, when it is well past its start.
constexpr double kLongestUnseenSeconds = 3;

// A frame is matched in 4 to 40 steps. No picture has an edited map, so that one is cut short.
constexpr int kStepsForFrame = 60;
constexpr int kStepsForEditedFrame = 20;

Outcome outcome_of(const Json& reply) {
  Outcome outcome{.error = reply.value("error", ""),
                  .option = reply.value("option", ""),
                  .concerns = reply.value("concerns", ""),
                  .facts = {reply.value("kind", ""),
                            reply.value("jpeg", false),
                            reply.value("fitsPng", true),
                            {reply.value("width", 0), reply.value("height", 0)}},
                  .extension = reply.value("extension", ""),
                  .file = {},
                  .record = reply.value("record", ""),
                  .notices = reply.value("notices", std::vector<std::string>())};
  if (reply.contains("file")) outcome.file = reply["file"].get_binary();
  return outcome;
}

Json as_json(const Values& values) {
  Json json = Json::object();
  for (const auto& [name, value] : values) json[name] = value;
  return json;
}

Json named(const std::string& name) { return {{"name", name}}; }

}  // namespace

JobRequest JobRequest::of(const Settings& settings) {
  JobRequest request{std::string(settings.restores() ? "restore" : settings.page().task),
                     settings.images(),
                     settings.job_options(),
                     {},
                     settings.job_view()};
  for (const auto& [name, value] : request.options) {
    if (settings.names_file(name)) request.files.emplace(name, value);
  }
  return request;
}

std::vector<std::string> JobRequest::all_files() const {
  std::vector<std::string> names = inputs;
  names.append_range(files | std::views::values);
  return names;
}

bool JobRequest::uses(const std::string& file) const {
  return std::ranges::contains(all_files(), file);
}

// A file may be hundreds of megabytes, so it is moved and never copied.
void Session::open(const std::string& name, Bytes bytes, const Values& options, Then then) {
  auto make = [name, bytes = std::move(bytes), options]() mutable {
    Json json = {{"do", "open"}, {"name", name}, {"options", as_json(options)}};
    json["file"] = Json::binary(std::move(bytes));
    return json;
  };
  queue_.push_back(
      {std::move(make), [then = std::move(then)](const Json& reply) { then(outcome_of(reply)); }});
}

void Session::close(std::vector<std::string> names) {
  queue_.push_back({[names = std::move(names)] { return Json{{"do", "close"}, {"names", names}}; },
                    [](const Json& /*reply*/) {}});
}

void Session::save(std::string_view what, Then then) {
  queue_.push_back({[what = std::string(what)] { return Json{{"do", "save"}, {"what", what}}; },
                    [then = std::move(then)](const Json& reply) { then(outcome_of(reply)); }});
}

void Session::start(JobRequest request, Entry entry, Then then) {
  const auto take = [this, entry, then = std::move(then)](const Json& reply) {
    has_task_ = !reply.contains("error");
    if (has_task_) {
      protocol::Snapshot first = protocol::unpack_snapshot(reply["snapshot"]);
      withheld_.reset();
      if (entry == Entry::kFollowing || for_file_) {
        shown_.add(std::move(first));
      } else if (entry == Entry::kUnseen && reply["done"] == false) {
        withheld_ = std::move(first);
      } else {
        begin_showing(std::move(first));
      }
      place_is_new_ = !withheld_;
      behind_ = false;
      steps_asked_ = 0;
      take_progress(reply);
    }
    then(outcome_of(reply));
  };
  entry_ = entry;
  for_file_ = request.for_file;
  live_ = request.uses(std::string(kCamera)) && !for_file_;
  frame_.reset();
  failure_.clear();
  const auto make = [entry, request = std::move(request)] {
    Json json = {{"do", "start"},
                 {"task", request.task},
                 {"options", as_json(request.options)},
                 {"view", as_json(request.view)}};
    if (request.for_file || entry == Entry::kFollowing)
      json["use"] = request.for_file ? "file" : "follow";
    for (const std::string& name : request.inputs) json["inputs"].push_back(named(name));
    for (const auto& [option, name] : request.files) json["options"][option] = named(name);
    return json;
  };
  next_start_ = {make, take, Request::kStart};
}

// What the pointer shows stays until the new task has been asked about it.
void Session::begin_showing(protocol::Snapshot first) {
  protocol::Snapshot pointed;
  for (const char* name : {"window", "matrix", "eigenvalues", "ellipse", "local_first",
                           "local_second", "local_weights"}) {
    pointed.series[name].assign_range(shown_.series(name));
  }
  shown_.clear();
  shown_.add(std::move(pointed));
  shown_.add(std::move(first));
}

void Session::probe(double x, double y) {
  place_is_new_ |= std::exchange(place_, {x, y}) != place_;
}

void Session::drop() {
  has_task_ = for_file_ = live_ = false;
  entry_ = Entry::kAfresh;
  next_start_.reset();
  if (out_ && out_->kind == Request::kStart) out_->take = [](const Json& /*reply*/) {};
  progress_ = {};
  failure_.clear();
  shown_.clear();
}

void Session::fail(std::string reason) {
  failure_ = std::move(reason);
  progress_.done = true;
}

void Session::single_step() {
  running_ = false;
  ++steps_asked_;
}

void Session::pump(Pace pace, bool may_advance) {
  const bool unwanted =
      out_ && out_->kind != Request::kMustBeAnswered && next_start_ && queue_.empty();
  waits_for_time_ = unwanted && since_sent_.seconds() < kPatienceSeconds;
  if (unwanted && !waits_for_time_ && shell_.replace_engine()) {
    out_.reset();
    lose_engine();
    waits_for_time_ = true;
  }
  if (out_) return;
  if (!queue_.empty()) {
    Request request = std::move(queue_.front());
    queue_.pop_front();
    send(std::move(request));
  } else if (next_start_) {
    send(*std::exchange(next_start_, std::nullopt));
  } else if (has_task_ && std::exchange(place_is_new_, false)) {
    send({[this] { return Json{{"do", "probe"}, {"x", place_.first}, {"y", place_.second}}; },
          [this](const Json& reply) {
            if (has_task_ && reply.contains("snapshot")) {
              shown_.add(protocol::unpack_snapshot(reply["snapshot"]));
            }
          },
          Request::kAdvance});
  } else if (has_task_ && !progress_.done && may_advance) {
    live_&& running_ ? advance_by_frame() : advance(pace);
  }
}

void Session::advance(Pace pace) {
  const bool unseen = withheld_ && progress_.seconds < kLongestUnseenSeconds;
  const bool quiet = !paused() && (pace == Pace::kResultOnly || unseen || for_file_);
  int steps = std::exchange(steps_asked_, 0);
  if (!paused() && pace == Pace::kSlowMotion && entry_ == Entry::kAfresh && !quiet) {
    const double waited = std::min(since_advance_.seconds(), 2 * kLongestSliceSeconds);
    steps =
        waited < kSliceSeconds ? 0 : static_cast<int>(waited * (kFirstStepRate + progress_.steps));
    waits_for_time_ = steps == 0;
  } else if (!paused()) {
    steps = progress_.most_steps;
  }
  if (steps == 0 && !(behind_ && paused())) return;
  since_advance_ = {};
  const double wanted = std::max(2 * lag_, std::min(progress_.seconds / 6, kLateSliceSeconds));
  const double seconds = pace == Pace::kFewPictures ? kLongestSliceSeconds
                         : quiet ? kLongestSliceSeconds / 2
                                 : std::clamp(wanted, kSliceSeconds, kLongestSliceSeconds);
  const auto make = [=] {
    return Json{{"do", "advance"}, {"steps", steps}, {"seconds", seconds}, {"quiet", quiet}};
  };
  send({make, [this](const Json& reply) { take_advance(reply); }, Request::kAdvance});
}

void Session::advance_by_frame() {
  if (!frame_) return;
  const double seconds = std::exchange(since_advance_, {}).seconds();
  frame_seconds_ = std::lerp(std::min(frame_seconds_, 2 * seconds), seconds, 0.1);
  const auto make = [this] {
    const int steps = shown_.number("edits") > 0 ? kStepsForEditedFrame : kStepsForFrame;
    Json json = {{"do", "advance"}, {"steps", steps}};
    json["frame"] = {{"name", kCamera}, {"file", Json::binary(*std::exchange(frame_, {}))}};
    json["place"] = {{"x", place_.first}, {"y", place_.second}};
    return json;
  };
  send({make, [this](const Json& reply) { take_advance(reply); }, Request::kAdvance});
}

void Session::take_advance(const Json& reply) {
  if (!has_task_) return;
  if (reply.contains("error")) return next_start_ ? void() : fail(reply["error"]);
  lag_ = std::lerp(lag_, since_sent_.seconds() - reply.value("worked", 0.0), 0.3);
  take_progress(reply);
  behind_ = !reply.contains("snapshot");
  if (behind_) return;
  place_is_new_ |= progress_.done || withheld_;
  if (withheld_) begin_showing(*std::exchange(withheld_, {}));
  shown_.add(protocol::unpack_snapshot(reply["snapshot"]));
}

void Session::take_progress(const Json& reply) {
  const Json reason = reply.value("stop_reason", Json());
  progress_ = {reply.value("steps", 0),
               reply["most_steps"],
               reply["threads"],
               reply.value("seconds", 0.0),
               reply["done"] == true && !live_,
               reason.is_string() ? reason : ""};
}

void Session::send(Request request) {
  out_ = std::move(request);
  since_sent_ = {};
  Json json = out_->make();
  json["spelling"] = "braces";
  shell_.ask_engine(std::move(json));
}

void Session::receive(const Json& reply) {
  if (!out_) return;
  const Request request = *std::exchange(out_, std::nullopt);
  if (!reply.value("fatal", false)) return request.take(reply);
  lose_engine();
  // Whoever waits for a file is told. A job that was lost fails, and one that was not starts again.
  const std::deque<Request> waiting = std::exchange(queue_, {});
  request.kind == Request::kMustBeAnswered ? request.take(reply) : fail(reply["error"]);
  for (const Request& each : waiting) each.take(reply);
}

void Session::lose_engine() {
  ++engine_number_;
  has_task_ = false;
  next_start_.reset();
}

}  // namespace lowdim::app
