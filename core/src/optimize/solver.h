#pragma once

#include "io/json.h"
#include "lowdim/job.h"
#include "optimize/state.h"

namespace lowdim {

// The numerical part of a job, which counts its steps and knows why it stopped.
class Solver {
 public:
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  void step();
  void run();
  void interrupt() { stop(StopReason::kInterrupted); }

  bool done() const { return stop_reason_.has_value(); }
  std::optional<StopReason> stop_reason() const { return stop_reason_; }
  int steps() const { return steps_; }
  int most_steps() const { return most_steps_; }

  // Spent in setting up and stepping.
  double seconds() const { return seconds_; }

  // As Job has them.
  void checkpoint(Sink& sink);
  Bytes checkpoint();
  void resume(ByteView checkpoint);

  // What a run must share with this one to continue it. A solver that cannot be saved refuses.
  virtual Json identity() const;

 protected:
  Solver() = default;

  // The last thing that a constructor does.
  void begin(int most_steps);

  void set_most_steps(int most_steps) { most_steps_ = most_steps; }

  // Keeps the first reason that it is given.
  void stop(StopReason reason) { stop_reason_ = stop_reason_.value_or(reason); }

  void serialize_with_progress(State& state);

 private:
  // steps() already counts this one.
  virtual void advance() = 0;

  virtual void serialize(State& /*state*/) {}
  void serialize_progress(State& state);

  // Whether it went on from a state that it could not load as it is, being of an older format.
  virtual bool adopts(State& /*state*/) { return false; }

  Stopwatch since_construction_;
  double seconds_ = 0;
  int steps_ = 0;
  int most_steps_ = 0;
  std::optional<StopReason> stop_reason_;
};

}  // namespace lowdim
