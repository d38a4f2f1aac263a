#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "image/transform.h"
#include "io/json.h"
#include "model/map_layout.h"

namespace lowdim {

enum class Method { kAuto, kLbfgs, kPaper };
inline constexpr std::string_view kMethodNames[] = {"auto", "lbfgs", "paper"};

// Every setting of every job, at its default. options.cpp has their names, ranges and help.
struct Options {
  bool grey = false;
  std::optional<std::string> crop;
  std::optional<int> max_size;

  std::optional<std::string> bank;
  std::optional<std::string> second_bank;
  std::optional<int> layers;
  int window = MapSettings().window;
  int stride = MapSettings().stride;
  Statistic statistic = MapSettings().statistic;

  std::optional<double> threshold;
  std::optional<double> adaptive;
  std::optional<double> power;
  std::optional<int> rank;
  std::optional<double> quantize;

  int filters = 4;
  int kernel = 20;
  std::optional<double> reconstruction_weight;
  std::optional<double> diversity_weight;
  double local_weight = 1;
  bool gradient_scaling = true;
  bool log_intensity = false;
  bool matched_noise = false;

  Method method = Method::kAuto;
  std::optional<int> steps;
  int seed = 0;
  std::optional<double> tolerance;

  std::optional<double> sigma;

  std::optional<std::string> size;
  std::optional<int> scales;
  std::optional<double> mix;

  std::optional<Depth> depth;

  int threads = 0;
  std::string simd = "best";

  bool operator==(const Options&) const = default;
};

// Nothing, for an option that is left to the job; the name, for one of several choices.
using OptionValue = std::variant<std::monostate, bool, int, double, std::string>;

// One option, from which its flag, slider, URL field and saved setting are all made.
struct Option {
  // Bits for the parts of the work. A command takes the options of the parts that it has.
  enum Group : unsigned {
    kReading = 1U << 0U,
    kMap = 1U << 1U,
    kEdit = 1U << 2U,
    kTraining = 1U << 3U,
    kSolver = 1U << 4U,
    kSynthesis = 1U << 5U,
    kWriting = 1U << 6U,
    kMachine = 1U << 7U,
    kDenoising = 1U << 8U,
    kTexture = 1U << 9U,
  };
  static constexpr unsigned kAllGroups = ~0U;

  enum class Kind { kSwitch, kInteger, kNumber, kChoice, kText };

  std::string_view name;
  unsigned group;  // or several
  std::string_view help;
  std::string_view when_absent{};  // what an optional one then means
  double least = 0;
  double greatest = 0;
  std::span<const std::string_view> choices{};
  Kind kind = Kind::kText;
  OptionValue (*read)(const Options&) = nullptr;  // these two are get() and set()'s own
  void (*write)(Options&, const OptionValue&) = nullptr;

  OptionValue get(const Options& options) const;

  // Any kind may be given as text, and nothing restores the default. A bad value is a UsageError.
  void set(Options& options, const OptionValue& value) const;

  // As set() reads it back, or empty.
  std::string text(const Options& options) const;
};

std::span<const Option> option_table();
const Option& find_option(std::string_view name);

// Checks each option, and those that limit each other.
void check(const Options& options);

// Keys are the options' names, with underscores for hyphens. Absent options are left out.
Json to_json(const Options& options, unsigned groups = Option::kAllGroups);
Options options_from_json(const Json& json);

}  // namespace lowdim
