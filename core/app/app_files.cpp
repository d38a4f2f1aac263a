// Files that come in: the user's, the built-in photographs, learned banks and the camera's frames.
#include <algorithm>
#include <memory>
#include <utility>

#include "app/app.h"
#include "lowdim/format.h"

namespace lowdim::app {
namespace {

// As a setting can hold it.
std::string name_for(std::string source) {
  if (!is_learned_bank(source)) std::ranges::replace(source, kImageSeparator, '_');
  return source;
}

}  // namespace

void App::open(NamedFile file, std::function<void(const std::string& error)> then) {
  // Reading it as the page will spares reading it twice. The crop was meant for another image.
  Settings meant = settings();
  meant.set("image", file.name == kCamera ? file.name : "own.png");
  const std::string name = name_for(file.name);
  session_.open(name, std::move(file.bytes), meant.job_options(Field::Group::kReading),
                [this, name, source = file.name, then = std::move(then)](const Outcome& outcome) {
                  if (outcome.error.empty()) {
                    files_[name] = {source, outcome.facts, session_.engine_number()};
                  } else if (!files_.contains(name)) {
                    shell_.forget(source);
                  }
                  for (const std::string& notice : outcome.notices) tell(notice);
                  const bool named = !outcome.concerns.empty() || !is_own_file(name);
                  then(outcome.error.empty() || named ? outcome.error
                                                      : formatted("'{}': {}", name, outcome.error));
                });
}

bool App::has_open(const std::string& name) {
  const auto file = files_.find(name);
  if (file != files_.end() && file->second.engine_number == session_.engine_number()) return true;
  if (awaited_.insert(name).second) shell_.fetch(file == files_.end() ? name : file->second.source);
  return false;
}

// The built-in photographs and learned banks are small, and are soon wanted again.
void App::close_unused_files(const JobRequest& request) {
  std::vector<std::string> unused;
  for (auto& [name, file] : files_) {
    if (request.uses(name) || (!is_own_file(name) && name != kCamera)) continue;
    if (std::exchange(file.engine_number, -1) == session_.engine_number()) unused.push_back(name);
  }
  if (!unused.empty()) session_.close(std::move(unused));
}

void App::supply(NamedFile file) {
  const std::string name = name_for(file.name);
  const auto known = files_.find(name);
  if (name == kCamera && known != files_.end() &&
      known->second.engine_number == session_.engine_number()) {
    awaited_.erase(name);
    return session_.feed(std::move(file.bytes));
  }
  open(std::move(file), [this, name](const std::string& error) {
    error.empty() ? void(awaited_.erase(name)) : cannot_supply(name, error);
  });
}

void App::cannot_supply(const std::string& name, const std::string& reason) {
  const std::string known = name_for(name);
  awaited_.erase(known);
  files_.erase(known);
  if (!due_request().uses(known)) return;
  // A mere word is a bad value. A file is waited for, and no other is shown in its place.
  if (is_own_file(known) && !looks_like_path(known)) return refuse(reason, "", known);
  session_.drop();
  session_.fail(reason);
  running_.reset();
  started_ = due_request();
}

void App::open_files(std::vector<NamedFile> files) {
  notices_.clear();
  const auto opened = std::make_shared<std::vector<std::string>>();
  for (NamedFile& file : files) {
    const std::string name = name_for(file.name);
    const bool last = &file == &files.back();
    open(std::move(file),
         [this, opened, name, last, setting = opening_for_](const std::string& error) {
           error.empty() ? opened->push_back(name) : tell(in_page_words(error), true);
           if (last) use_files(*opened, setting);
         });
  }
  opening_for_.clear();
}

void App::use_files(const std::vector<std::string>& names, const std::string& setting) {
  if (names.empty()) return;
  // A name that is in use may have new content, or be what a link was waiting for.
  act("restart");
  const auto in_use = [needed = own_files()](const auto& name) {
    return std::ranges::contains(needed, name);
  };
  if (setting != "mix-with" && std::ranges::all_of(names, in_use)) return;

  std::vector<std::string> images;
  for (const std::string& name : names) {
    const std::string& kind = files_[name].facts.kind;
    if (kind == "image") {
      images.push_back(name);
      continue;
    }
    const bool takes_it = page().task == "synthesize" || (kind == "bank" && page().follows);
    if (!takes_it) turn_to("synthesize");
    change(kind == "bank" ? "bank" : "image", name);
  }
  if (images.size() == 1 && setting == "mix-with" && settings().takes(setting)) {
    change(setting, images.front());
    if (!settings().mixes()) change("mix", "0.5");
  } else if (!images.empty()) {
    if (images.size() > 1) turn_to("learn");
    std::string joined;
    for (const std::string& name : images) joined += joined.empty() ? name : kImageSeparator + name;
    change("image", joined);
  }
}

std::vector<std::string> App::own_files() const {
  std::vector<std::string> names = job_request().all_files();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_learned_bank(names[i]))
      names.append_range(JobRequest::of(learning_of(names[i])).all_files());
  }
  std::erase_if(names, std::not_fn(is_own_file));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::optional<std::string> App::unlearned_bank() const {
  for (const std::string& name : job_request().all_files()) {
    if (!is_learned_bank(name)) continue;
    const auto file = files_.find(name);
    const bool open =
        file != files_.end() && file->second.engine_number == session_.engine_number();
    if (!open && !awaited_.contains(name)) return name;
  }
  return std::nullopt;
}

// From the learning that has just ended.
void App::keep_learned_bank(const std::string& name) {
  awaited_.insert(name);
  session_.save("bank", [this, name](Outcome outcome) {
    outcome.error.empty() ? supply({name, std::move(outcome.file)})
                          : cannot_supply(name, outcome.error);
  });
}

}  // namespace lowdim::app
