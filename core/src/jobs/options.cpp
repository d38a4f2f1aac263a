#include "jobs/options.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <nlohmann/json.hpp>

#include "image/transform.h"
#include "io/text.h"
#include "jobs/option_binding.h"
#include "lowdim/error.h"
#include "lowdim/format.h"
#include "model/covariance_map.h"
#include "texture/texture_model.h"

namespace lowdim {
namespace {

using enum Option::Group;
constexpr double kLargestInt = std::numeric_limits<int>::max();

// clang-format off
constexpr Option kOptions[] = {
    bind<&Options::grey>({"grey", kReading, "Use the luma of a colour image"}),
    bind<&Options::crop>({"crop", kReading, "Read only the rectangle WxH+X+Y", "all"}),
    bind<&Options::max_size>({"max-size", kReading, "Scale down until no side is longer", "off", kSmallestImage, 1e6}),

    bind<&Options::bank>({"bank", kMap | kTraining | kTexture, "The first layer's bank: a file, or 4, 7, 10 or 12", "4; 10 for variance; its own for texture"}),
    bind<&Options::second_bank>({"second-bank", kMap | kTexture, "The second layer's bank, likewise", "one learned on maps"}),
    bind<&Options::layers>({"layers", kMap | kTraining | kTexture, "With 2, take the map of the map, or learn on maps", "1; 2 for texture", 1, 2}),
    bind<&Options::window>({"window", kMap, "Side of each window, in pixels", "", 1, kLargestWindow}),
    bind<&Options::stride>({"stride", kMap, "Distance between windows, at most their side", "", 1, kLargestWindow}),
    bind<&Options::statistic>({"statistic", kMap, "Whole matrices, or only their diagonals", "", 0, 0, kStatisticNames}),

    bind<&Options::threshold>({"threshold", kEdit, "Zero the eigenvalues below this (try 3e-4)", "off", 0, 1}),
    bind<&Options::adaptive>({"adaptive", kEdit, "Zero those below this share of all but the first (try 0.3)", "off", 0, 1}),
    bind<&Options::power>({"power", kEdit, "Raise their ratios to the first to this power (try 0.7)", "off", 0.01, 100}),
    bind<&Options::rank>({"rank", kEdit, "Keep only this many in each window", "off", 1, 3 * kMostFilters}),
    bind<&Options::quantize>({"quantize", kEdit, "Keep only a coarse map, rounded to this step (try 0.05)", "off", 1e-6, 10}),

    bind<&Options::filters>({"filters", kTraining, "Filters in the bank", "", kFewestFilters, kMostFilters}),
    bind<&Options::kernel>({"kernel", kTraining, "Side of each filter, in taps", "", 2, kLargestKernel}),
    bind<&Options::reconstruction_weight>({"reconstruction-weight", kTraining, "Weight of the reconstruction error, lambda", "tuned", 0, 1e6}),
    bind<&Options::diversity_weight>({"diversity-weight", kTraining, "Weight of the filters' diversity, mu", "tuned", 0, 1e6}),
    bind<&Options::local_weight>({"local-weight", kTraining, "Weight of the local dimensionality", "", 0, 1e6}),
    bind<&Options::gradient_scaling>({"gradient-scaling", kTraining, "Scale gradients by the images' spectrum"}),
    bind<&Options::log_intensity>({"log-intensity", kTraining, "Learn from the logarithm of the images"}),
    bind<&Options::matched_noise>({"matched-noise", kTraining, "Learn from noise that has the images' spectrum"}),

    bind<&Options::method>({"method", kSolver, "Best result, quickest to a tolerance, or the paper's own", "", 0, 0, kMethodNames}),
    bind<&Options::steps>({"steps", kSolver | kTexture, "Most evaluations of the objective", "by method", 0, 1e9}),
    bind<&Options::seed>({"seed", kSolver | kTexture, "Seed of the starting noise", "", 0, kLargestInt}),
    bind<&Options::tolerance>({"tolerance", kSynthesis, "Map mismatch to stop at", "by method", 0, 1e3}),

    bind<&Options::sigma>({"sigma", kDenoising, "Standard deviation of the noise, in 8-bit levels", "estimated", 0, 1e12}),

    bind<&Options::size>({"size", kTexture, "Width and height of the sample, as WxH", "the source's"}),
    bind<&Options::scales>({"scales", kTexture, "Sizes to measure the source at, each half the last", "as many as fit", 1, kMostScales}),
    bind<&Options::mix>({"mix", kTexture, "How far to go towards the second texture", "0.5 if there is one", 0, 1}),

    bind<&Options::depth>({"depth", kWriting, "Bits in each sample of the output", "the source's", 0, 0, kDepthNames}),

    bind<&Options::threads>({"threads", kMachine, "Threads to use, or 0 for one on each core", "", 0, 256}),
    bind<&Options::simd>({"simd", kMachine, "Instruction set, for equal bits on unlike machines"}),
};
// clang-format on

std::string as_text(const OptionValue& value) {
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return "";
        } else {
          return formatted("{}", held);
        }
      },
      value);
}

double parse_number(const Option& option, const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const bool whole = option.kind == Option::Kind::kInteger;
  if (text.empty() || *end != 0 || std::isnan(number) || (whole && number != std::floor(number))) {
    throw UsageError("{} '{}' is not a {}number", option.name, text, whole ? "whole " : "");
  }
  if (number < option.least || number > option.greatest) {
    throw UsageError("{} '{}' is outside {} to {}", option.name, text, option.least,
                     option.greatest);
  }
  return number;
}

OptionValue parse(const Option& option, const std::string& text) {
  switch (option.kind) {
    case Option::Kind::kSwitch:
      if (text == "true" || text == "on" || text == "1") return true;
      if (text == "false" || text == "off" || text == "0") return false;
      throw UsageError("{} '{}' is not true or false", option.name, text);
    case Option::Kind::kInteger:
      return static_cast<int>(parse_number(option, text));
    case Option::Kind::kNumber:
      return parse_number(option, text);
    case Option::Kind::kChoice:
      if (const auto found = std::ranges::find(option.choices, text);
          found != option.choices.end()) {
        return static_cast<int>(found - option.choices.begin());
      }
      throw UsageError("{} '{}' is not one of {}", option.name, text, joined(option.choices));
    case Option::Kind::kText:
      break;
  }
  return text;
}

std::string replaced(std::string_view name, char from, char to) {
  std::string result(name);
  std::ranges::replace(result, from, to);
  return result;
}

}  // namespace

OptionValue Option::get(const Options& options) const {
  OptionValue value = read(options);
  const int* index = std::get_if<int>(&value);
  return kind == Kind::kChoice && index ? OptionValue(std::string(choices[*index])) : value;
}

std::string Option::text(const Options& options) const { return as_text(get(options)); }

void Option::set(Options& options, const OptionValue& value) const {
  const bool absent = std::holds_alternative<std::monostate>(value);
  write(options, absent ? read(Options()) : parse(*this, as_text(value)));
}

std::span<const Option> option_table() { return kOptions; }

const Option& find_option(std::string_view name) {
  const auto* found = std::ranges::find(kOptions, name, &Option::name);
  if (found == std::end(kOptions)) throw UsageError("there is no option '{}'", name);
  return *found;
}

void check(const Options& options) {
  Options copy;
  for (const Option& option : kOptions) option.set(copy, option.get(options));
  if (options.crop) parse_rectangle(*options.crop);
  if (options.size) parse_size(*options.size);
  if (options.stride > options.window) {
    throw UsageError("stride '{}' is more than window '{}'", options.stride, options.window);
  }
}

Json to_json(const Options& options, unsigned groups) {
  Json json = Json::object();
  for (const Option& option : kOptions) {
    if ((option.group & groups) == 0) continue;
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (!std::is_same_v<T, std::monostate>) {
            json[replaced(option.name, '-', '_')] = held;
          }
        },
        option.get(options));
  }
  return json;
}

Options options_from_json(const Json& json) {
  Options options;
  for (const auto& [key, value] : json.items()) {
    const Option& option = find_option(replaced(key, '_', '-'));
    if (value.is_null()) continue;
    option.set(options, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return options;
}

}  // namespace lowdim
