#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lowdim/compute/compute.h"
#include "lowdim/jobs/options.h"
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

  // The options that decide the result, to be saved with it.
  Json settings(const Compute& compute) const;
};

struct Command {
  enum class Inputs { kNone, kOne, kAny };

  std::string_view name;
  std::string_view help;
  Inputs inputs;
  std::string_view inputs_help;
  std::string_view output_help;
  unsigned groups;  // of the options that it takes

  // Writes the output and returns the report.
  Json (*run)(const Invocation&, Compute&);
  std::string_view alias{};
};

std::span<const Command> commands();

// Nothing, if it only asked for help or the version, which is then printed.
std::optional<Invocation> parse_arguments(int count, char** arguments);

Json run_demo(const Invocation& call, Compute& compute);
Json run_train(const Invocation& call, Compute& compute);
Json run_analyze(const Invocation& call, Compute& compute);
Json run_edit(const Invocation& call, Compute& compute);
Json run_synth(const Invocation& call, Compute& compute);
Json run_show(const Invocation& call, Compute& compute);
Json run_convert(const Invocation& call, Compute& compute);

}  // namespace lowdim::cli
