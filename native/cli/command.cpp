#include "cli/command.h"

#include <nlohmann/json.hpp>

namespace lowdim::cli {
namespace {

using enum Option::Group;
using enum Command::Inputs;

constexpr Command kCommands[] = {
    {"demo", "Learn a bank, synthesize a sample photograph, and draw both", kNone, "",
     "The picture, a .png", kSolver | kMachine, run_demo},
    {"train", "Learn a filter bank from images", kAny,
     "Images, or folders of them; the built-in photographs if there are none", "The bank, a .npz",
     kReading | kTraining | kSolver | kMachine, run_train},
    {"analyze", "Measure an image's covariance map", kOne, "An image", "The map, a .npz",
     kReading | kMap | kMachine, run_analyze},
    {"edit", "Change the eigenvalues of a map", kOne, "A map", "The edited map, a .npz",
     kEdit | kMachine, run_edit},
    {"synth", "Synthesize an image from a map alone", kOne, "A map, or an image to take it from",
     "The image", kReading | kMap | kEdit | kSolver | kSynthesis | kWriting | kMachine, run_synth,
     "synthesize"},
    {"show", "Draw a bank or a map", kOne, "A bank, a built-in bank's size, or a map",
     "The picture, a .png", kMachine, run_show},
    {"convert", "Write what the reader saw in another format", kOne, "An image", "The image",
     kReading | kWriting, run_convert},
};

}  // namespace

std::span<const Command> commands() { return kCommands; }

Json Invocation::settings(const Compute& compute) const {
  Json saved = to_json(options, command->groups & ~kMachine);
  if ((command->groups & kMachine) != 0) saved["simd"] = compute.simd().name;
  return saved;
}

}  // namespace lowdim::cli
