#include "optimize/solver.h"

#include <limits>
#include <nlohmann/json.hpp>

#include "io/zip.h"
#include "lowdim/error.h"
#include "optimize/checkpoint.h"

namespace lowdim {

void Solver::begin(int most_steps) {
  most_steps_ = most_steps;
  seconds_ = since_construction_.seconds();
  if (most_steps == 0) stop(StopReason::kOutOfSteps);
}

void Solver::step() {
  if (done()) return;
  const Stopwatch stopwatch;
  ++steps_;
  advance();
  if (steps_ >= most_steps_) stop(StopReason::kOutOfSteps);
  seconds_ += stopwatch.seconds();
}

void Solver::run() {
  while (!done()) step();
}

Json Solver::identity() const { throw Error("this job has no checkpoints"); }

void Solver::serialize_progress(State& state) {
  state.serialize("steps", steps_, 0, std::numeric_limits<int>::max());
  state.serialize("seconds", seconds_);
  bool stalled = stop_reason_ == StopReason::kNoLongerImproving;
  state.serialize("stalled", stalled);
  if (stalled) stop(StopReason::kNoLongerImproving);
}

void Solver::serialize_with_progress(State& state) {
  serialize_progress(state);
  serialize(state);
}

void Solver::checkpoint(Sink& sink) {
  State state;
  serialize_with_progress(state);
  encode_checkpoint(state, identity(), sink);
}

Bytes Solver::checkpoint() {
  MemorySink sink;
  checkpoint(sink);
  return std::move(sink.bytes);
}

void Solver::resume(ByteView checkpoint) {
  State state = decode_checkpoint(checkpoint, identity());
  serialize_progress(state);
  if (!adopts(state)) {
    if (!state.same_input) throw Error("the checkpoint is of a run on other input");
    serialize(state);
  }
  if (steps() >= most_steps()) stop(StopReason::kOutOfSteps);
}

}  // namespace lowdim
