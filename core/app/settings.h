#pragma once

#include "app/page.h"

namespace lowdim::app {

// Between the names of several images in the setting `image`.
inline constexpr char kImageSeparator = '|';

inline constexpr std::string_view kPhotoNames[] = {"astronaut", "brick", "camera", "chelsea",
                                                   "coffee",    "grass", "gravel"};

std::vector<std::string> split(std::string_view text, char separator);

// Picks the options that a job is given.
using OptionFilter = bool (*)(const Field&);

// All that a page's link holds.
class Settings {
 public:
  explicit Settings(const Page& page) : page_(&page) {}

  const Page& page() const { return *page_; }
  bool takes(std::string_view name) const { return find(name) != nullptr; }
  const Field& field(std::string_view name) const;

  // Empty for an option that is off or left to the job, or that the page lacks.
  std::string get(std::string_view name) const;
  double number(std::string_view name) const;
  bool on(std::string_view name) const { return get(name) == "true"; }

  // A bad name or value is a UsageError. The window and the stride make room for each other.
  void set(std::string_view name, const std::string& text);
  void set_number(std::string_view name, double value);  // held to its range
  void reset(std::string_view name);

  // Whether it has the value that set() would give it.
  bool is(std::string_view name, const std::string& text) const;

  // Those that are not the page's defaults, as set() reads them back.
  Values changed() const;

  // The job's options that are not at the library's defaults, and what the page adds to them.
  Values job_options(OptionFilter wanted = nullptr) const;
  Values job_view() const;

  // Whether the setting's value is the name of a file, and not a built-in bank's size.
  bool names_file(std::string_view name) const;

  std::vector<std::string> images() const;

  // Whether a second texture has a part in the job.
  bool mixes() const { return takes("mix") && number("mix") > 0; }

 private:
  const Field* find(std::string_view name) const;
  std::string usual(std::string_view name) const;

  const Page* page_;
  Values values_;
};

// As one word of a POSIX shell.
std::string shell_quoted(std::string_view word);

// A shell command that runs the page's job.
std::string command_line(const Settings& settings, OptionFilter wanted);

// What to call a saved file, without its extension.
std::string output_stem(const Settings& settings, std::string_view what);

}  // namespace lowdim::app
