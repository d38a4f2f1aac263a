// Files in and out, and the other things that a button can ask for.
#include <algorithm>
#include <memory>
#include <utility>

#include "app/app.h"
#include "lowdim/format.h"

namespace lowdim::app {

void App::open(NamedFile file, std::function<void(const std::string& error)> then) {
  // The crop is for the image that the user has, and must not refuse another.
  Values options = settings().job_options(
      [](const Field& field) { return field.about.group == Field::Group::kReading; });
  options.erase("crop");
  const auto shared = std::make_shared<NamedFile>(std::move(file));
  session_.open(shared->name, shared->bytes, options,
                [this, shared, then = std::move(then)](const Outcome& outcome) {
                  const std::string& name = shared->name;
                  if (outcome.error.empty()) {
                    files_[name] = {std::move(shared->bytes), outcome.kind,
                                    session_.engine_number()};
                  }
                  for (const std::string& notice : outcome.notices) tell(notice);
                  then(outcome.error);
                });
}

bool App::has_open(const std::string& name) {
  const auto file = files_.find(name);
  if (file != files_.end() && file->second.engine_number == session_.engine_number()) return true;
  if (!awaited_.insert(name).second) return false;
  if (file == files_.end()) {
    shell_.fetch(name);
  } else {
    supply({name, file->second.bytes});
  }
  return false;
}

// The built-in photographs are small, and are soon wanted again.
void App::close_unused_files(const JobRequest& request) {
  std::vector<std::string> unused;
  for (auto& [name, file] : files_) {
    if (request.uses(name) || std::ranges::contains(kPhotoNames, name)) continue;
    if (std::exchange(file.engine_number, -1) == session_.engine_number()) unused.push_back(name);
  }
  if (!unused.empty()) session_.close(std::move(unused));
}

void App::supply(NamedFile file) {
  const std::string name = file.name;
  open(std::move(file), [this, name](const std::string& error) {
    if (!error.empty()) cannot_supply(name, error);
    awaited_.erase(name);
  });
}

void App::cannot_supply(const std::string& name, const std::string& reason) {
  awaited_.erase(name);
  if (job_request().uses(name)) refuse(reason, "", name);
}

void App::open_files(std::vector<NamedFile> files) {
  notices_.clear();
  const auto opened = std::make_shared<std::vector<std::string>>();
  for (NamedFile& file : files) {
    std::ranges::replace(file.name, kImageSeparator, '_');
    const std::string name = file.name;
    const bool last = &file == &files.back();
    open(std::move(file), [this, opened, name, last](const std::string& error) {
      if (error.empty()) {
        opened->push_back(name);
      } else {
        tell(error, true);
      }
      if (last) use_files(*opened);
    });
  }
}

void App::use_files(const std::vector<std::string>& names) {
  std::string images;
  for (const std::string& name : names) {
    const std::string& kind = files_[name].kind;
    if (kind == "image") {
      if (!images.empty()) turn_to("learn");
      images += images.empty() ? name : kImageSeparator + name;
      continue;
    }
    if (page().task != "synthesize") turn_to("synthesize");
    set(kind == "bank" ? "bank" : "image", name);
  }
  if (!images.empty()) {
    set("image", images);
    settings().reset("crop");
  }
  // A name that was in use may have new content.
  if (!names.empty()) act("restart");
}

void App::hand_over() {
  if (page().task != "train") {
    const Settings from = settings();
    turn_to("synthesize");
    for (const Field& option : page().options()) {
      const std::string name = protocol::with_hyphens(option.about.name);
      if (from.takes(name)) set(name, from.get(name));
    }
    set("image", from.get("image"));
    return;
  }
  session_.save("bank", [this](Outcome outcome) {
    if (!outcome.error.empty()) return tell(outcome.error, true);
    open_files({{formatted("learned-{}.npz", ++banks_learned_), std::move(outcome.file)}});
  });
}

void App::act(std::string_view action) {
  const auto after = [&](std::string_view prefix) {
    return std::string(action.substr(prefix.size()));
  };
  if (action == "restart" || (action == "run" && session_.progress().done)) started_.reset();
  if (action == "run" || action == "restart" || action == "seed") session_.set_running(true);
  if (action == "pause") session_.set_running(false);
  if (action == "seed") set("seed", std::to_string(std::stoll(settings().get("seed")) + 1));
  if (action == "step") {
    if (session_.progress().done) started_.reset();
    session_.single_step();
  }
  if (action == "open") shell_.choose_files();
  if (action == "handover") hand_over();
  if (action == "dismiss") notices_.clear();
  if (action.starts_with("page-")) set("page", after("page-"));
  if (action.starts_with("preset-")) apply(page().presets.at(std::stoi(after("preset-"))));
  if (action == "copy-command") shell_.copy_text(command_line(settings(), options_in_use()));
  if (action == "copy-link" || action == "copy-embed") shell_.copy_link(action == "copy-embed");
  if (action.starts_with("save-")) {
    const std::string what = after("save-");
    // A bank from a file keeps its name, by which a copied command line knows it.
    const auto bank = files_.find(job_request().files["bank"]);
    if (what == "bank" && bank != files_.end())
      return shell_.save_file(bank->first, bank->second.bytes, "");
    session_.save(what, [this, stem = output_stem(settings(), what)](const Outcome& outcome) {
      if (!outcome.error.empty()) return tell(outcome.error, true);
      shell_.save_file(stem + outcome.extension, outcome.file, outcome.record);
    });
  }
}

}  // namespace lowdim::app
