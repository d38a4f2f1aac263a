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

Outcome outcome_of(const Json& reply) {
  Outcome outcome{reply.value("error", ""),     reply.value("option", ""),
                  reply.value("concerns", ""),  reply.value("kind", ""),
                  reply.value("extension", ""), {},
                  reply.value("record", ""),    reply.value("notices", std::vector<std::string>())};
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

bool JobRequest::uses(const std::string& file) const {
  return std::ranges::contains(inputs, file) ||
         std::ranges::contains(files | std::views::values, file);
}

void Session::open(const std::string& name, const Bytes& bytes, const Values& options, Then then) {
  const auto make = [name, bytes = bytes, options]() mutable -> Json {
    return {{"do", "open"},
            {"name", name},
            {"file", Json::binary(std::move(bytes))},
            {"options", as_json(options)}};
  };
  queue_.push_back(
      {make, [then = std::move(then)](const Json& reply) { then(outcome_of(reply)); }});
}

void Session::close(std::vector<std::string> names) {
  queue_.push_back({[names = std::move(names)] { return Json{{"do", "close"}, {"names", names}}; },
                    [](const Json& /*reply*/) {}});
}

void Session::save(std::string_view what, Then then) {
  queue_.push_back({[what = std::string(what)] { return Json{{"do", "save"}, {"what", what}}; },
                    [then = std::move(then)](const Json& reply) { then(outcome_of(reply)); }});
}

void Session::start(JobRequest request, Then then) {
  const auto make = [request = std::move(request)] {
    Json json = {{"do", "start"},
                 {"task", request.task},
                 {"options", as_json(request.options)},
                 {"view", as_json(request.view)}};
    for (const std::string& name : request.inputs) json["inputs"].push_back(named(name));
    for (const auto& [option, name] : request.files) json["options"][option] = named(name);
    return json;
  };
  const auto take = [this, then = std::move(then)](const Json& reply) {
    has_task_ = !reply.contains("error");
    if (has_task_) {
      // What the pointer shows stays until the new task has been asked about it.
      protocol::Snapshot pointed;
      for (const char* name : {"window", "matrix", "eigenvalues", "ellipse", "local_first",
                               "local_second", "local_weights"}) {
        pointed.series[name].assign(shown_.series(name).begin(), shown_.series(name).end());
      }
      shown_.clear();
      shown_.add(std::move(pointed));
      shown_.add(protocol::unpack_snapshot(reply["snapshot"]));
      place_is_new_ = true;
      steps_asked_ = 0;
      failure_.clear();
      take_progress(reply);
    }
    then(outcome_of(reply));
  };
  next_start_ = {make, take, Request::kStart};
  failure_.clear();
}

void Session::probe(double x, double y) {
  place_is_new_ |= std::exchange(place_, {x, y}) != place_;
}

void Session::drop() {
  has_task_ = false;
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
          }});
  } else if (has_task_ && !progress_.done && may_advance) {
    advance(pace);
  }
}

void Session::advance(Pace pace) {
  int steps = std::exchange(steps_asked_, 0);
  result_only_ = running_ && pace == Pace::kResultOnly;
  if (running_ && pace == Pace::kSlowMotion) {
    const double waited = std::min(since_advance_.seconds(), 2 * kLongestSliceSeconds);
    steps =
        waited < kSliceSeconds ? 0 : static_cast<int>(waited * (kFirstStepRate + progress_.steps));
    waits_for_time_ = steps == 0;
  } else if (running_) {
    steps = progress_.most_steps;
  }
  if (steps == 0) return;
  since_advance_ = {};
  const double wanted = std::max(2 * lag_, std::min(progress_.seconds / 6, kLateSliceSeconds));
  const double seconds = result_only_ ? kLongestSliceSeconds / 2
                                      : std::clamp(wanted, kSliceSeconds, kLongestSliceSeconds);
  const auto take = [this](const Json& reply) {
    if (!has_task_) return;
    if (reply.contains("error")) return fail(reply["error"]);
    lag_ = std::lerp(lag_, since_sent_.seconds() - reply.value("worked", 0.0), 0.3);
    take_progress(reply);
    place_is_new_ |= progress_.done;
    if (!result_only_ || progress_.done || !running_) {
      shown_.add(protocol::unpack_snapshot(reply["snapshot"]));
    }
  };
  send({[=] { return Json{{"do", "advance"}, {"steps", steps}, {"seconds", seconds}}; }, take,
        Request::kAdvance});
}

void Session::take_progress(const Json& reply) {
  const Json reason = reply.value("stop_reason", Json());
  progress_ = {reply.value("steps", 0),     reply["most_steps"], reply["threads"],
               reply.value("seconds", 0.0), reply["done"],       reason.is_string() ? reason : ""};
}

void Session::send(Request request) {
  out_ = std::move(request);
  since_sent_ = {};
  shell_.ask_engine(out_->make());
}

void Session::receive(const Json& reply) {
  if (!out_) return;
  const Request request = *std::exchange(out_, std::nullopt);
  if (reply.value("fatal", false)) {
    lose_engine();
    queue_.clear();
    fail(reply["error"]);
  } else {
    request.take(reply);
  }
}

void Session::lose_engine() {
  ++engine_number_;
  has_task_ = false;
  next_start_.reset();
}

}  // namespace lowdim::app
