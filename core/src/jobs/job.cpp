#include "jobs/job.h"

#include <limits>
#include <nlohmann/json.hpp>

namespace lowdim {

void Job::begin(int most_steps) {
  most_steps_ = most_steps;
  seconds_ = since_construction_.seconds();
  if (most_steps == 0) stop(StopReason::kOutOfSteps);
}

void Job::step() {
  if (done()) return;
  const Stopwatch stopwatch;
  ++steps_;
  advance();
  if (steps_ >= most_steps_) stop(StopReason::kOutOfSteps);
  seconds_ += stopwatch.seconds();
}

void Job::run() {
  while (!done()) step();
}

void Job::serialize_progress(State& state) {
  state.serialize("steps", steps_, 0, std::numeric_limits<int>::max());
  state.serialize("seconds", seconds_);
  bool stalled = stop_reason_ == StopReason::kNoLongerImproving;
  state.serialize("stalled", stalled);
  if (stalled) stop(StopReason::kNoLongerImproving);
}

Json Job::report() const {
  return {{"seconds", seconds_},
          {"steps", steps_},
          {"stop_reason",
           stop_reason_ ? Json(kStopReasonNames[static_cast<int>(*stop_reason_)]) : Json()}};
}

}  // namespace lowdim
