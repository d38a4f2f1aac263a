#include "jobs/preparation.h"

#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "image/transform.h"
#include "lowdim/error.h"
#include "model/edits.h"
#include "model/model_files.h"

namespace lowdim {
namespace {

std::optional<int> as_size(const std::string& text) {
  const char* const end = text.data() + text.size();
  int filters = 0;
  const auto [rest, error] = std::from_chars(text.data(), end, filters);
  return error == std::errc() && rest == end ? std::optional(filters) : std::nullopt;
}

std::optional<FilterBank> named_bank(std::string_view option,
                                     const std::optional<std::string>& text,
                                     std::optional<FilterBank> file) {
  if (file || !text) return file;
  if (const std::optional filters = as_size(*text)) return builtin_bank(*filters);
  throw UsageError("{} '{}' is neither a built-in size nor a file that is open", option, *text);
}

}  // namespace

Reading reading_of(const Options& options) {
  Reading reading{.grey = options.grey, .max_size = options.max_size};
  if (options.crop) reading.crop = parse_rectangle(*options.crop);
  return reading;
}

Image apply_reading_options(Image image, const Options& options) {
  if (!options.crop && !options.grey && !options.max_size) return image;
  return apply_reading(image, reading_of(options));
}

bool names_file(const std::optional<std::string>& bank) { return bank && !as_size(*bank); }

Banks choose_banks(const Options& options, BankFiles files, Option::Group job) {
  std::optional first = named_bank("bank", options.bank, std::move(files.first));
  std::optional second = named_bank("second-bank", options.second_bank, std::move(files.second));
  const bool stacked = options.layers.value_or(job == Option::kTexture ? 2 : 1) == 2;
  if (!stacked && second) throw UsageError("second-bank needs layers 2");
  if (!stacked && first && job == Option::kTraining) {
    throw UsageError("bank is the layer below the one that is learned, and needs layers 2");
  }
  Banks usual = texture_banks();
  // Ten variances are as many numbers as the covariances of four filters.
  if (job == Option::kMap)
    usual.first = builtin_bank(options.statistic == Statistic::kVariance ? 10 : 4);
  return {first.value_or(usual.first), !stacked ? std::nullopt : second ? second : usual.second};
}

CovarianceMap analyze(Compute& compute, const Image& image, const Banks& banks,
                      const Options& options) {
  check(options);
  return analyze(compute, image, banks,
                 MapSettings{options.window, options.stride, options.statistic});
}

void apply_edits(Compute& compute, CovarianceMap& map, const Options& options) {
  if (options.threshold) threshold_eigenvalues(compute, map, *options.threshold);
  if (options.adaptive) threshold_eigenvalues_adaptively(compute, map, *options.adaptive);
  if (options.power) raise_eigenvalues(compute, map, *options.power);
  if (options.rank) limit_rank(compute, map, *options.rank);
  if (options.quantize) quantize_map(compute, map, *options.quantize);
}

Json describe_map(const CovarianceMap& map, double seconds) {
  const MatrixField::Shape& shape = map.matrices.shape();
  Json report = {{"seconds", seconds},
                 {"rows", shape.rows},
                 {"columns", shape.columns},
                 {"responses", shape.order},
                 {"measurements", map.measurements()}};
  if (const std::optional bits = bits_per_pixel(map)) {
    report["compressed_bytes"] = map.edits.back().compressed_bytes;
    report["bits_per_pixel"] = *bits;
  }
  return report;
}

}  // namespace lowdim
