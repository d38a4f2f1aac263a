// What a button can ask for.
#include <algorithm>
#include <utility>

#include "app/app.h"
#include "app/words.h"
#include "lowdim/format.h"

namespace lowdim::app {

void App::act(std::string_view action) {
  const auto after = [&](std::string_view prefix) {
    return std::string(action.substr(prefix.size()));
  };
  const bool done = session_.progress().done && !preparing();
  if (action == "restart" || (action == "run" && done)) started_.reset();
  if (action == "run" || action == "restart" || action == "seed") session_.set_running(true);
  if (action == "pause" && saves_whole()) {
    saves_.clear();
  } else if (action == "pause") {
    session_.set_running(false);
  }
  if (action == "seed") set("seed", std::to_string(std::stoll(settings().get("seed")) + 1));
  if (action == "step")
    done ? tell("It has no step left. Run again starts afresh.") : session_.single_step();
  if (action == "handover") hand_over();
  if (action == "dismiss") notices_.clear();
  if (action.starts_with("page-")) set("page", after("page-"));
  if (action.starts_with("preset-")) apply(presets().at(std::stoi(after("preset-"))));
  if (action.starts_with("reset-")) settings().reset(after("reset-"));
  if (action.starts_with("copy-")) copy(after("copy-"));
  if (action.starts_with("save-")) ask_to_save(after("save-"));
  if (action.starts_with("open-")) {
    opening_for_ = after("open-");
    shell_.choose_files();
  }
}

void App::hand_over() {
  const Settings from = settings();
  if (page().task == "train") {
    const std::string bank = learned_bank_name(from);
    const bool learned = session_.progress().done && !preparing() && session_.failure().empty();
    if (learned) keep_learned_bank(bank);
    set("page", "synthesize");
    // A map has its own bank.
    if (settings().has_map()) change("image", page().defaults.at("image"));
    return change("bank", bank);
  }
  set("page", "synthesize");
  change("image", from.get("image"));
  for (const Field& option : page().options()) {
    const std::string name = protocol::with_hyphens(option.about.name);
    if (from.takes(name)) change(name, from.get(name));
  }
}

void App::ask_to_save(std::string_view what) {
  if (what == "figure") return shell_.save_figure();
  const std::vector<Save> offered = saves();
  const auto save = std::ranges::find(offered, what, &Save::what);
  if (save == offered.end() || std::ranges::contains(saves_, what, &Save::what)) return;
  saved_job_ = job_request();
  saves_.push_back(*save);
}

bool App::saves_whole() const {
  return !saves_.empty() && saves_.front().grows && saves_.front().what != "preview" &&
         settings().saves_whole();
}

// A result is saved when it is finished. One that is paused has its step in its name.
void App::save_when_ready(const JobRequest& request) {
  const Progress& progress = session_.progress();
  if (const std::optional bank = unlearned_bank()) {
    if (progress.done) keep_learned_bank(*bank);
    return;
  }
  if (saves_.empty() || running_ != request || session_.following()) return;
  const Save save = saves_.front();
  const bool unfinished = save.grows && !progress.done && !settings().is_live();
  if (unfinished && !session_.paused()) return;
  saves_.pop_front();
  std::string stem = output_stem(settings(), save.what);
  if (unfinished) stem += formatted("-step{}", progress.steps);
  session_.save(save.what, [this, stem](const Outcome& outcome) {
    if (!outcome.error.empty())
      return tell("Nothing was saved: " + in_page_words(outcome.error), true);
    shell_.save_file(stem + outcome.extension, outcome.file, outcome.record);
  });
}

void App::copy(std::string_view what) {
  const std::vector<std::string> files = own_files();
  if (what == "command") {
    shell_.copy_text(command_line(settings()));
    // Only a browser has links, and only there are the instructions other than the command line's.
    if (!shell_.has_links()) return;
    if (!files.empty()) tell(formatted("Run it in the folder that has {}.", quoted_list(files)));
    if (settings().uses("seed")) {
      tell(
          "Its result will be as good as this one, but will differ in detail, since a browser "
          "rounds differently.");
    }
    return;
  }
  shell_.copy_link(what == "embed");
  if (files.empty() || what == "embed") return;
  tell(formatted("The link does not hold {}. Whoever opens it is asked for that.",
                 quoted_list(files)));
}

}  // namespace lowdim::app
