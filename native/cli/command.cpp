#include "cli/command.h"

#include <nlohmann/json.hpp>

#include "cli/inputs.h"

namespace lowdim::cli {
namespace {

using enum Option::Group;
using enum Command::Inputs;
using enum Command::Files;

constexpr Command kCommands[] = {
    {"demo", "Learn a bank, synthesize a sample photograph, and draw both", kNone, "",
     "The picture, a .png", kSolver | kMachine, run_demo},
    {"train", "Learn a filter bank from images", kAny,
     "Images, or folders of them; the built-in photographs if there are none", "The bank, a .npz",
     kReading | kTraining | kSolver | kMachine, run_train, "", kProgress},
    {"analyze", "Measure an image's covariance map", kEach, "An image", "The map, a .npz",
     kReading | kMap | kMachine, run_analyze},
    {"edit", "Change the eigenvalues of a map", kEach, "A map", "The edited map, a .npz",
     kEdit | kMachine, run_edit},
    {"synth", "Synthesize an image from a map alone", kEach, "A map, or an image to take it from",
     "The image", kReading | kMap | kEdit | kSolver | kSynthesis | kWriting | kMachine, run_synth,
     "synthesize", kStart | kUnmatched | kProgress},
    {"denoise", "Remove white noise from an image", kEach, "An image", "The image",
     kReading | kDenoising | kWriting | kMachine, run_denoise},
    {"restore", "Decode a JPEG file with the low-dimensional prior", kEach, "A JPEG file",
     "The image", kReading | kWriting | kMachine, run_restore},
    {"texture", "Make a new sample of a texture, which tiles without a seam", kEach,
     "An image of a texture", "The image", kReading | kTexture | kWriting | kMachine, run_texture,
     "", kMixing | kProgress},
    {"show", "Draw a bank or a map", kOne, "A bank, a built-in bank's size, or a map",
     "The picture, a .png", kMachine, run_show},
    {"convert", "Write what the reader saw in another format", kEach, "An image", "The image",
     kReading | kWriting, run_convert},
    {"figures", "Compute the paper's eight figures afresh", kNone, "",
     "A folder, for figure1.png to figure8.png and numbers.md", kMachine, run_figures},
};

}  // namespace

std::span<const Command> commands() { return kCommands; }

Json Invocation::settings(const Compute& compute) const {
  Json saved = to_json(options, command->groups & ~kMachine);
  if ((command->groups & kMachine) != 0) saved["simd"] = compute.simd().name;
  const auto add_file = [&](const std::string& key, const Path& path) {
    if (path.empty()) return;
    saved[key] = path.string();
    saved[key + "_xxh128"] = checksum(MappedFile(path).bytes());
  };
  add_file("bank", bank_file(options.bank));
  add_file("second_bank", bank_file(options.second_bank));
  add_file("mix_with", mix_with);
  add_file("start", start);
  add_file("mask", mask);
  return saved;
}

}  // namespace lowdim::cli
