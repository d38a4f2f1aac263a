#pragma once

#include <set>

#include "app/session.h"
#include "app/settings.h"
#include "app/trials.h"

namespace lowdim::app {

struct NamedFile {
  std::string name;
  Bytes bytes;
};

struct Notice {
  std::string text;
  bool error;  // these stay until they are dismissed, or the user changes a setting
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
    bool draws_in_software = false;  // and so on the cores that the job needs
  } surroundings;

  // The whole state, as in a link. A bad entry is named, and the others are taken.
  void configure(const std::vector<std::pair<std::string, std::string>>& entries);
  void set(std::string_view name, const std::string& value);
  void apply(const Preset& preset);
  bool matches(const Preset& preset) const;

  // "run", "pause", "step", "restart", "seed", "handover", "dismiss", "page-NAME", "preset-N",
  // "open-SETTING", "reset-SETTING", "save-WHAT", "copy-command", "copy-link" or "copy-embed".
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
  Trials& trials() { return trials_; }
  const Trials& trials() const { return trials_; }
  bool dark() const;

  // Whether the pictures are of other settings than the present ones.
  bool preparing() const;

  // In the page's own words (words.cpp).
  std::string status() const;
  std::string failure() const { return in_page_words(session_.failure()); }
  std::vector<std::string> remarks() const;

  // Those of the page's that apply now, with the user's own files among the choices (offers.cpp).
  std::vector<Control> controls() const;
  std::vector<Preset> presets() const;
  std::vector<Save> saves() const;
  bool has_command() const;

  // Whether the setting has left its default on this visit to the page, and so must stay in view.
  bool was_changed(std::string_view name) const { return changed_.contains(name); }

  // What a link has set that the job uses, and that no control shows.
  Values settings_without_controls() const;

  // The user's files that the page's settings need.
  std::vector<std::string> own_files() const;

 private:
  // The shell keeps the bytes, and gives them again when the engine needs them.
  struct KnownFile {
    std::string source;  // the shell's name for it
    FileFacts facts;
    int engine_number;  // of the engine that has it open, if any does
  };

  // From settings to a running job (app.cpp).
  void change(std::string_view name, const std::string& value);
  void turn_to(std::string_view name);
  void check_names(std::string_view setting, const std::vector<std::string_view>& known);
  JobRequest job_request() const { return JobRequest::of(settings()); }
  JobRequest due_request() const;
  bool can_follow(const JobRequest& request) const;
  void start(const JobRequest& request, Session::Entry entry);
  void refuse(const std::string& reason, const std::string& option, const std::string& file);
  void tell(const Error& error);

  // Files that come in (app_files.cpp).
  void open(NamedFile file, std::function<void(const std::string& error)> then);
  void use_files(const std::vector<std::string>& names, const std::string& setting);
  bool has_open(const std::string& name);
  void close_unused_files(const JobRequest& request);
  std::optional<std::string> unlearned_bank() const;
  void keep_learned_bank(const std::string& name);

  // What goes out (app_actions.cpp).
  void hand_over();
  void ask_to_save(std::string_view what);
  bool saves_whole() const;
  void save_when_ready(const JobRequest& request);
  void copy(std::string_view what);

  std::string in_page_words(std::string text) const;

  Shell& shell_;
  Session session_;
  std::size_t page_ = 0;
  std::vector<Settings> settings_;
  Settings accepted_;  // what to go back to, if the engine refuses a change
  std::set<std::string, std::less<>> changed_;
  std::vector<Notice> notices_;
  std::optional<std::pair<double, double>> pointed_;
  Trials trials_;

  protocol::ByName<KnownFile> files_;
  std::set<std::string> awaited_;
  std::string opening_for_;  // the setting whose button opened the file dialog
  std::optional<JobRequest> started_;
  std::optional<JobRequest> running_;
  int engine_number_ = 0;

  // What is to be saved of this job, once it has something to give.
  std::deque<Save> saves_;
  JobRequest saved_job_;
};

}  // namespace lowdim::app
