#pragma once

#include "app/page.h"

namespace lowdim::app {

// Between the names of several images in the setting `image`.
inline constexpr char kImageSeparator = '|';

inline constexpr std::string_view kPhotoNames[] = {"astronaut", "brick", "camera", "chelsea",
                                                   "coffee",    "grass", "gravel"};

// As the setting `image`, the user's camera.
inline constexpr std::string_view kCamera = "camera-live";

// Whether it names one of the user's files, and not something that the app has or makes itself.
bool is_own_file(std::string_view name);

inline bool looks_like_path(std::string_view name) {
  return name.find_first_of("./\\") != name.npos;
}

// What the engine found a file to be.
struct FileFacts {
  std::string kind;  // "image", "bank" or "map"
  bool jpeg = false;
  bool fits_png = true;
  Size size{};
};

std::vector<std::string> split(std::string_view text, char separator);

// All that a page's link holds, and what is known of the file that it is for.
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

  // A bad name or value is a UsageError. The window and the stride make room for each other, and
  // another image drops what was meant for the last.
  void set(std::string_view name, const std::string& text);
  void set_number(std::string_view name, double value);  // held to its range
  void reset(std::string_view name);

  // Whether it has the value that set() would give it.
  bool is(std::string_view name, const std::string& text) const;

  // Those that are not the page's defaults, as set() reads them back.
  Values changed() const;

  // Whether it has a part in the job. A map, for one, has its windows already.
  bool uses(std::string_view name) const;

  // The job's options that are not at the library's defaults, and what the page adds to them.
  Values job_options() const;
  Values job_options(Field::Group group) const;
  Values job_view() const;

  // The job's options for all the pixels of the file, which the page only previews.
  Values whole_options() const;

  // Whether the setting's value is the name of a file, and not a built-in bank's size.
  bool names_file(std::string_view name) const;

  std::vector<std::string> images() const;

  const FileFacts& input() const { return input_; }
  void set_input(FileFacts facts) { input_ = std::move(facts); }

  bool has_map() const { return input_.kind == "map"; }
  bool is_live() const { return get("image") == kCamera; }
  bool is_scaled_down() const;

  // Whether the page restores the user's JPEG file, and makes none of its own.
  bool restores() const { return page_->task == "compress" && input_.jpeg; }

  // Whether the page cleans the user's photograph, and so saves more pixels than it shows.
  bool saves_whole() const;

  // Whether a second texture has a part in the job.
  bool mixes() const { return takes("mix") && number("mix") > 0; }

 private:
  const Field* find(std::string_view name) const;
  std::string usual(std::string_view name) const;
  const Values* image_defaults() const;
  void check(std::string_view name, const std::string& value) const;

  const Page* page_;
  Values values_;
  FileFacts input_;
};

// Learning is repeatable, so a learned bank is named by the settings that give it, as in
// "learned:filters=7;kernel=12". A link can carry that.
std::string learned_bank_name(const Settings& learning);
bool is_learned_bank(std::string_view name);
Settings learning_of(std::string_view name);

// As one word of a POSIX shell.
std::string shell_quoted(std::string_view word);

// A shell command that runs the page's job.
std::string command_line(const Settings& settings);

// What to call a saved file, without its extension.
std::string output_stem(const Settings& settings, std::string_view what);

}  // namespace lowdim::app
