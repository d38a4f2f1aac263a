#pragma once

#include <span>
#include <string_view>

#include "lowdim/map.h"
#include "lowdim/synthesis.h"
#include "protocol/json.h"
#include "protocol/options.h"

// What there is to ask for. Nothing here runs a job, so the page's interface links none.
namespace lowdim::protocol {

struct TaskKind {
  enum class Takes { kImage, kImages, kMap, kImageOrMap, kJpeg };
  enum class Makes { kImage, kBank, kMap };

  std::string_view name;     // the function's, in JavaScript and Python
  std::string_view command;  // the command line's
  std::string_view help;
  Takes takes;
  Makes makes;
  const Fields& (*options)();
  const Fields& (*report)();
  Json (*settings)(const Arguments&);  // It also checks them.
  bool resumable = false;
};

std::span<const TaskKind> task_kinds();
const TaskKind& find_task(std::string_view name);

using SynthesizeOptions = Joined<MapOptions, SynthesisOptions>;

// White noise for a denoiser to be tried on. It is the same every time.
struct AddedNoise {
  std::optional<double> deviation{};

  Fields fields();
};
using ConvertOptions = Joined<ReadOptions, AddedNoise, OutputOptions>;

struct ConvertReport {
  int width = 0;
  int height = 0;
  int channels = 0;
  Depth depth = Depth::kFloat;

  Fields fields();
};

// Whether the option makes a map from an image, and so has no use when the input is a map.
bool is_for_analysis(const Field& field);

// What the app's pages add to a job's options.
struct PageOptions {
  enum class Case { kPhotograph, kNoise, kScrambled };
  enum class Against { kStatistic, kOneScale };

  Case shown_case = Case::kPhotograph;
  double filter_width = 1.2;
  bool control = false;
  Against against = Against::kStatistic;
  double add_noise = 25;
  double bits = 0.3;
  bool test = false;

  Fields fields();
};
inline constexpr std::string_view kCaseNames[] = {"photograph", "noise", "scrambled"};
inline constexpr std::string_view kAgainstNames[] = {"statistic", "one-scale"};

// The scalings at which a reader tests herself: hard, as published for textures, and easy.
inline constexpr double kTestScalings[] = {0.2, 0.5, 1};

// The page `explore` runs no job. It measures maps of an image, and of noise from a seed.
struct NoiseOptions {
  int seed = 0;

  Fields fields();
};
using ExploreOptions = Joined<MapOptions, NoiseOptions>;

// Every task with its options and its report, from which types and docs are generated.
std::string describe_tasks();

}  // namespace lowdim::protocol
