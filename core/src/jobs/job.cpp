#include "lowdim/job.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "compute/compute.h"
#include "jobs/job_state.h"
#include "lowdim/error.h"
#include "optimize/checkpoint.h"

namespace lowdim {

std::string_view version() { return LOWDIM_VERSION; }

Fields MachineOptions::fields() {
  return {Field::Group::kMachine,
          {{threads, {"threads", "Threads to use, or 0 for one on each core", "", 0, 256}},
           {simd, {"simd", "Instruction set, for equal bits on unlike machines"}}}};
}

Machine::Machine(MachineOptions options) {
  options.fields().check();
  compute_ = std::make_shared<Compute>(options.threads, options.simd, options.memory_limit);
}

int Machine::threads() const { return compute_->threads(); }
std::string_view Machine::simd() const { return compute_->simd().name; }

Fields JobReport::fields() {
  return {{seconds, {"seconds", "The time taken, without reading and writing files"}},
          {steps, {"steps", "How many steps were taken"}},
          {stop_reason, {"stop_reason", "Why the job ended", "", 0, 0, kStopReasonNames}}};
}

Job::Job(std::unique_ptr<State> state) : state_(std::move(state)) {}
Job::Job(Job&& other) noexcept = default;
Job& Job::operator=(Job&& other) noexcept = default;
Job::~Job() = default;

Job::State& Job::state() const {
  if (!state_) throw Error("the job was moved elsewhere");
  return *state_;
}

bool Job::step() {
  if (done()) return false;
  state().solver().step();
  return true;
}

void Job::run() { state().solver().run(); }
void Job::interrupt() { state().solver().interrupt(); }
bool Job::done() const { return state().solver().done(); }

JobReport Job::progress() const {
  const Solver& solver = state().solver();
  return {state().other_seconds + solver.seconds(), solver.steps(), solver.most_steps(),
          solver.stop_reason(), state().notices};
}

void Job::checkpoint(Sink& sink) { state().solver().checkpoint(sink); }
Bytes Job::checkpoint() { return state().solver().checkpoint(); }

void Job::resume(const File& checkpoint) {
  concerning(checkpoint.name(), [&] { state().solver().resume(checkpoint.bytes()); });
}

bool Job::is_own_checkpoint(const File& checkpoint) const {
  try {
    decode_checkpoint(checkpoint.bytes(), state().solver().identity());
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace lowdim
