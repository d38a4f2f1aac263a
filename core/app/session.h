#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "app/page.h"
#include "app/shell.h"
#include "app/shown.h"
#include "lowdim/job.h"

namespace lowdim::app {

struct JobRequest {
  std::string task;
  std::vector<std::string> inputs;  // files that the engine has open
  Values options;
  Values files;  // the options that name such files
  Values view;

  bool uses(const std::string& file) const;
  bool operator==(const JobRequest&) const = default;
};

struct Progress {
  int steps = 0;
  int most_steps = 0;
  int threads = 0;
  double seconds = 0;
  bool done = false;
  std::string stop_reason;
};

// What came of a request. Of the rest, only what it asked for is filled in.
struct Outcome {
  std::string error;
  std::string option;    // at fault
  std::string concerns;  // the file at fault
  std::string kind;
  std::string extension;
  Bytes file;
  std::string record;
  std::vector<std::string> notices;
};

// The conversation with the engine. One request is out at a time, so a job that is asked for twice
// meanwhile is started once, and snapshots never come faster than they are taken in.
class Session {
 public:
  using Then = std::function<void(Outcome)>;

  enum class Pace { kFull, kSlowMotion, kResultOnly };

  explicit Session(Shell& shell) : shell_(shell) {}

  void open(const std::string& name, const Bytes& bytes, const Values& options, Then then);
  void close(std::vector<std::string> names);
  void start(JobRequest request, Then then);
  void save(std::string_view what, Then then);
  void probe(double x, double y);

  // Forgets the task and what it showed.
  void drop();

  // Gives up until the next start.
  void fail(std::string reason);

  void set_running(bool running) { running_ = running; }
  void single_step();

  // Sends what is due. While `may_advance` is false, the job rests.
  void pump(Pace pace, bool may_advance);
  void receive(const Json& reply);

  const Shown& shown() const { return shown_; }
  const Progress& progress() const { return progress_; }
  const std::string& failure() const { return failure_; }
  bool running() const { return running_ && !progress_.done; }
  bool waits_for_time() const { return waits_for_time_; }

  // Counts the engines, each of which begins with no file open.
  int engine_number() const { return engine_number_; }

 private:
  struct Request {
    std::function<Json()> make;
    std::function<void(const Json&)> take;
    enum { kMustBeAnswered, kStart, kAdvance } kind = kMustBeAnswered;
  };

  void send(Request request);
  void advance(Pace pace);
  void take_progress(const Json& reply);
  void lose_engine();

  Shell& shell_;
  std::optional<Request> out_;
  Stopwatch since_sent_;
  std::deque<Request> queue_;
  std::optional<Request> next_start_;
  int engine_number_ = 0;

  Shown shown_;
  Progress progress_;
  std::string failure_;
  bool has_task_ = false;
  bool running_ = true;
  bool result_only_ = false;
  int steps_asked_ = 0;
  bool waits_for_time_ = false;
  Stopwatch since_advance_;
  double lag_ = 0;  // the seconds of a round trip in which the engine is not stepping
  std::pair<double, double> place_{0.5, 0.5};
  bool place_is_new_ = false;
};

}  // namespace lowdim::app
