#include "app/trials.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "lowdim/format.h"
#include "protocol/task_kinds.h"

namespace lowdim::app {
namespace {

// In seconds: a blank, and a flash, three times. A flash is too short for the eyes to wander.
constexpr double kPhases[] = {0.8, 0.25, 0.5, 0.25, 1, 0.25};

// Each order, with each of its two pictures shown again.
constexpr int kTrialsAtEach = 4;

}  // namespace

void Trials::begin() {
  *this = {};
  std::minstd_rand random(
      static_cast<unsigned>(std::chrono::steady_clock::now().time_since_epoch().count()));
  for (int scaling = 0; scaling < std::ssize(protocol::kTestScalings); ++scaling) {
    for (int order = 0; order < kTrialsAtEach; ++order)
      trials_.push_back({scaling, order / 2 == 0, order % 2 == 0});
  }
  std::ranges::shuffle(trials_, random);
}

bool Trials::asking() const { return begun() && !finished() && phase_ == std::size(kPhases); }

double Trials::update() {
  if (!begun() || finished() || asking()) return HUGE_VAL;
  if (in_phase_.seconds() >= kPhases[phase_]) {
    ++phase_;
    in_phase_ = {};
  }
  return asking() ? HUGE_VAL : std::max(0.0, kPhases[phase_] - in_phase_.seconds());
}

void Trials::answer(bool first) {
  if (!asking()) return;
  Trial& trial = trials_[answered_++];
  trial.right = first == trial.first_again;
  phase_ = 0;
  in_phase_ = {};
}

std::string Trials::picture() const {
  if (!begun() || finished() || phase_ % 2 == 0) return "";
  const Trial& trial = trials_[answered_];
  const bool first = phase_ == 1 || (phase_ == 5 && trial.first_again);
  return first == trial.original_first ? "original" : formatted("metamer{}", trial.scaling);
}

std::string Trials::words() const {
  if (!begun()) {
    return "Keep your eyes on the cross. Two pictures flash, the original and a metamer in either "
           "order, and then one of them again. Say which that was.";
  }
  if (!finished()) {
    return formatted("Trial {} of {}. {}", answered_ + 1, trials_.size(),
                     asking()
                         ? "Was the last picture the first or the second? The keys 1 and 2 do too."
                         : "Keep your eyes on the cross.");
  }
  std::string text =
      formatted("You were right in {} of {}:", std::ranges::count(trials_, true, &Trial::right),
                trials_.size());
  for (int scaling = 0; scaling < std::ssize(protocol::kTestScalings); ++scaling) {
    const auto right = [&](const Trial& trial) { return trial.scaling == scaling && trial.right; };
    text += formatted("{} {} of {} at a scaling of {}", scaling == 0 ? "" : ",",
                      std::ranges::count_if(trials_, right), kTrialsAtEach,
                      protocol::kTestScalings[scaling]);
  }
  return text + ". Guessing gets half, and so few trials are only a hint.";
}

}  // namespace lowdim::app
