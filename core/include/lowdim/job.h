#pragma once

#include <chrono>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lowdim/file.h"

namespace lowdim {

class Fields;

enum class Method { kAuto, kLbfgs, kPaper };
inline constexpr std::string_view kMethodNames[] = {"auto", "lbfgs", "paper"};

// A job that is stuck no longer improves, and is still far from a map that an image does have.
enum class StopReason {
  kMatched,
  kNoLongerImproving,
  kOutOfSteps,
  kInterrupted,
  kFinished,
  kStuck
};
inline constexpr std::string_view kStopReasonNames[] = {
    "matched", "no longer improving", "out of steps", "interrupted", "finished", "stuck"};

inline constexpr int kLargestSeed = std::numeric_limits<int>::max();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

struct JobReport {
  double seconds = 0;
  int steps = 0;
  int most_steps = 0;
  std::optional<StopReason> stop_reason{};  // none while the job runs
  std::vector<std::string> notices{};       // what the user should know of the input or the result

  Fields fields();
};

// Work that advances a step at a time, so that whoever drives it can draw, pause or drop it.
// Where there is an objective, a step is one evaluation of it.
class Job {
 public:
  Job(Job&& other) noexcept;
  Job& operator=(Job&& other) noexcept;
  ~Job();

  // Returns false, and does nothing, once the job is done.
  bool step();
  void run();

  // Ends the job where it is. Its result so far stays.
  void interrupt();

  bool done() const;
  JobReport progress() const;

  // A synthesis, a training and a texture can be saved between any two steps, as a .npz file. A job
  // that has just been made, with the same input and options, then goes on to the very same bits.
  // Only the steps, the tolerance and the threads may differ. After an error it is of no use.
  void checkpoint(Sink& sink);
  Bytes checkpoint();
  void resume(const File& checkpoint);

  // Whether resume() would take it.
  bool is_own_checkpoint(const File& checkpoint) const;

  struct State;

 protected:
  explicit Job(std::unique_ptr<State> state);
  State& state() const;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace lowdim
