#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compute/compute.h"
#include "jobs/options.h"
#include "system/files.h"

namespace lowdim::cli {

struct Command;

// What was typed.
struct Invocation {
  const Command* command = nullptr;
  std::vector<Path> inputs;
  Path output;
  Options options;
  std::vector<const Option*> given;
  bool json = false;

  // Each is empty unless it was given.
  Path start;
  Path mask;
  Path mix_with;
  Path unmatched;
  Path frames;
  Path checkpoint;
  Path resume;

  // These ask for a batch.
  std::vector<int> seeds;
  std::string format;
  bool part_of_batch = false;

  // The options that decide the result, to be saved with it. Files come with their checksums.
  Json settings(const Compute& compute) const;
};

struct Command {
  // A command that takes kEach is written for one input, and batch.h runs it for each of many.
  enum class Inputs { kNone, kOne, kEach, kAny };

  // Bits for the options that name files.
  enum Files : unsigned {
    kStart = 1U << 0U,      // --start and --mask
    kUnmatched = 1U << 1U,  // --unmatched
    kProgress = 1U << 2U,   // --frames, --checkpoint and --resume, which run_resumable() serves
    kMixing = 1U << 3U,     // --mix-with
  };

  std::string_view name;
  std::string_view help;
  Inputs inputs;
  std::string_view inputs_help;
  std::string_view output_help;
  unsigned groups;  // of the options that it takes

  // Writes the output and returns the report.
  Json (*run)(const Invocation&, Compute&);
  std::string_view alias{};
  unsigned files = 0;

  bool takes(std::string_view option) const { return (find_option(option).group & groups) != 0; }
};

std::span<const Command> commands();

// Nothing, if it only asked for help or the version, which is then printed.
std::optional<Invocation> parse_arguments(int count, char** arguments);

Json run_demo(const Invocation& call, Compute& compute);
Json run_train(const Invocation& call, Compute& compute);
Json run_analyze(const Invocation& call, Compute& compute);
Json run_edit(const Invocation& call, Compute& compute);
Json run_synth(const Invocation& call, Compute& compute);
Json run_denoise(const Invocation& call, Compute& compute);
Json run_restore(const Invocation& call, Compute& compute);
Json run_texture(const Invocation& call, Compute& compute);
Json run_figures(const Invocation& call, Compute& compute);
Json run_show(const Invocation& call, Compute& compute);
Json run_convert(const Invocation& call, Compute& compute);

}  // namespace lowdim::cli
