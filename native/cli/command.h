#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/task.h"
#include "system/files.h"

namespace lowdim::cli {

// An option that was given a list, as in --window 16,32.
struct Sweep {
  std::string option;
  std::vector<std::string> values;
};

// What was typed.
struct Invocation {
  // Writes the output and returns the report.
  Json (*run)(const Invocation&, const Machine&) = nullptr;

  const protocol::TaskKind* kind = nullptr;  // unless the command only draws pictures
  std::vector<Path> inputs;
  Path output;
  protocol::Arguments options;
  MachineOptions machine;
  bool json = false;

  // Each is empty unless it was given.
  Path unmatched;
  Path frames;
  Path checkpoint;
  Path resume;

  // These ask for a batch.
  std::vector<int> seeds;
  std::vector<Sweep> sweeps;
  std::optional<ImageFormat> format;
};

// Nothing, if it only asked for help or the version, which is then printed.
std::optional<Invocation> parse_arguments(int count, char** arguments);

// What `demo` takes.
struct DemoOptions {
  TrainingOptions training;
  Fields fields();
};

struct FiguresOptions {
  std::optional<int> width;
  Fields fields();
};

// One of the library's tasks, on one input.
Json run_task(const Invocation& call, const Machine& machine);

// The same for many inputs, seeds and values, into a folder. It makes what is missing or stale,
// records each result, and goes on after a bad input.
Json run_batch(const Invocation& call, const Machine& machine);
bool is_batch(const Invocation& call);

Json run_demo(const Invocation& call, const Machine& machine);
Json run_show(const Invocation& call, const Machine& machine);
Json run_figures(const Invocation& call, const Machine& machine);

// To its end or to Ctrl-C, showing the progress and the time left on a terminal.
void run_with_progress(Job& job, const std::function<void()>& after_step = [] {});

}  // namespace lowdim::cli
