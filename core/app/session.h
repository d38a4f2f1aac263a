#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "app/settings.h"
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
  bool for_file = false;  // it shows nothing, and runs whether or not the page is paused

  static JobRequest of(const Settings& settings);
  std::vector<std::string> all_files() const;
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
  FileFacts facts;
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

  enum class Pace { kFull, kFewPictures, kSlowMotion, kResultOnly };

  // How a job takes over from the last.
  enum class Entry {
    kAfresh,
    kFollowing,  // for a few steps from the last one's picture
    kUnseen      // afresh, while the last one's pictures stay until it is done
  };

  explicit Session(Shell& shell) : shell_(shell) {}

  void open(const std::string& name, Bytes bytes, const Values& options, Then then);
  void close(std::vector<std::string> names);
  void start(JobRequest request, Entry entry, Then then);
  void save(std::string_view what, Then then);
  void probe(double x, double y);

  // A moving picture's job is never done, and advances only with each frame.
  bool wants_frame() const { return has_task_ && live_ && running_ && !frame_; }
  void feed(Bytes frame) { frame_ = std::move(frame); }

  // Forgets the task and what it showed.
  void drop();

  // Gives up until the next start. Options are named in braces, as in all the engine's errors.
  void fail(std::string reason);
  void forget_failure() { failure_.clear(); }

  void set_running(bool running) { running_ = running; }
  void single_step();

  // Sends what is due. While `may_advance` is false, the job rests.
  void pump(Pace pace, bool may_advance);
  void receive(const Json& reply);

  const Shown& shown() const { return shown_; }
  const Progress& progress() const { return progress_; }
  const std::string& failure() const { return failure_; }
  bool paused() const { return !running_ && !for_file_; }
  bool running() const { return !paused() && !progress_.done; }
  bool following() const { return entry_ == Entry::kFollowing && !live_; }
  double frame_rate() const { return 1 / frame_seconds_; }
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
  void advance_by_frame();
  void take_advance(const Json& reply);
  void begin_showing(protocol::Snapshot first);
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
  Entry entry_ = Entry::kAfresh;
  bool for_file_ = false;
  bool live_ = false;
  std::optional<protocol::Snapshot> withheld_;  // the first of an unseen job
  bool behind_ = false;                         // the job has gone on past its last snapshot
  std::optional<Bytes> frame_;
  double frame_seconds_ = 1;
  int steps_asked_ = 0;
  bool waits_for_time_ = false;
  Stopwatch since_advance_;
  double lag_ = 0;  // the seconds of a round trip in which the engine is not stepping
  std::pair<double, double> place_{0.5, 0.5};
  bool place_is_new_ = false;
};

}  // namespace lowdim::app
