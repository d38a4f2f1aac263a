#pragma once

#include <set>

#include "app/session.h"
#include "app/settings.h"

namespace lowdim::app {

struct NamedFile {
  std::string name;
  Bytes bytes;
};

struct Notice {
  std::string text;
  bool error;  // these stay until they are dismissed
  Stopwatch age{};
};

// What the user has and wants: settings for each page, files, and the job that follows from them.
// It draws nothing.
class App {
 public:
  explicit App(Shell& shell);

  // What the shell knows of its surroundings.
  struct Surroundings {
    bool embedded = false;
    bool prefers_dark = false;
    bool reduced_motion = false;
    bool visible = true;
  } surroundings;

  // The whole state, as in a link. A bad entry is named, and the others are taken.
  void configure(const std::vector<std::pair<std::string, std::string>>& entries);
  void set(std::string_view name, const std::string& value);
  void apply(const Preset& preset);
  bool matches(const Preset& preset) const;

  // "run", "pause", "step", "restart", "seed", "open", "handover", "dismiss", "page-NAME",
  // "preset-N", "save-WHAT", "copy-command", "copy-link" or "copy-embed".
  void act(std::string_view action);

  void open_files(std::vector<NamedFile> files);
  void supply(NamedFile file);
  void cannot_supply(const std::string& name, const std::string& reason);
  void receive(const Json& reply);
  void tell(std::string text, bool error = false);

  // Starts whatever the settings now ask for, and keeps it going.
  void update();

  // Where the pointer is, in shares of the image, which stands in for the settings x and y.
  void point_at(std::optional<std::pair<double, double>> place) { pointed_ = place; }

  const Page& page() const { return pages()[page_]; }
  Settings& settings() { return settings_[page_]; }
  const Settings& settings() const { return settings_[page_]; }
  const Session& session() const { return session_; }
  const Shell& shell() const { return shell_; }
  const std::vector<Notice>& notices() const { return notices_; }
  bool dark() const;

  // Whether the pictures are of other settings than the present ones.
  bool preparing() const;

  // In plain words.
  std::string status() const;
  std::string size_remark() const;

  // The page's that apply now, with the user's own files among the choices.
  std::vector<Control> controls() const;

 private:
  struct KeptFile {
    Bytes bytes;
    std::string kind;
    int engine_number;  // of the engine that has it open, if any does
  };

  void open(NamedFile file, std::function<void(const std::string& error)> then);
  void use_files(const std::vector<std::string>& names);
  bool has_open(const std::string& name);
  void close_unused_files(const JobRequest& request);
  OptionFilter options_in_use() const;
  JobRequest job_request() const;
  void refuse(const std::string& reason, const std::string& option, const std::string& file);
  void tell(const Error& error);
  void turn_to(std::string_view name);
  void hand_over();
  void check_names(std::string_view setting, const std::vector<std::string_view>& known);

  Shell& shell_;
  Session session_;
  std::size_t page_ = 0;
  std::vector<Settings> settings_;
  std::vector<Settings> accepted_;  // the last that the engine took
  std::vector<Notice> notices_;
  std::optional<std::pair<double, double>> pointed_;

  protocol::ByName<KeptFile> files_;
  std::set<std::string> awaited_;
  std::optional<JobRequest> started_;
  std::optional<JobRequest> running_;
  int engine_number_ = 0;
  int banks_learned_ = 0;
};

}  // namespace lowdim::app
