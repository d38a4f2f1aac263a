#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "io/json.h"
#include "optimize/state.h"

namespace lowdim {

enum class StopReason { kMatched, kNoLongerImproving, kOutOfSteps, kInterrupted, kFinished };
inline constexpr std::string_view kStopReasonNames[] = {"matched", "no longer improving",
                                                        "out of steps", "interrupted", "finished"};

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Work that advances a step at a time, so that whoever drives it can draw, pause or drop it.
// Where there is an objective, a step is one evaluation of it.
class Job {
 public:
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  void step();
  void run();

  // Ends the job where it is. Its result so far stays.
  void interrupt() { stop(StopReason::kInterrupted); }

  bool done() const { return stop_reason_.has_value(); }
  std::optional<StopReason> stop_reason() const { return stop_reason_; }
  int steps() const { return steps_; }
  int most_steps() const { return most_steps_; }

  // Spent in setting up and stepping.
  double seconds() const { return seconds_; }

  // seconds, steps and stop_reason
  Json report() const;

 protected:
  Job() = default;

  // The last thing that a constructor does.
  void begin(int most_steps);

  void set_most_steps(int most_steps) { most_steps_ = most_steps; }

  // Keeps the first reason that it is given.
  void stop(StopReason reason) { stop_reason_ = stop_reason_.value_or(reason); }

  void serialize_progress(State& state);

 private:
  // steps() already counts this one.
  virtual void advance() = 0;

  Stopwatch since_construction_;
  double seconds_ = 0;
  int steps_ = 0;
  int most_steps_ = 0;
  std::optional<StopReason> stop_reason_;
};

}  // namespace lowdim
