#include "lowdim/jobs/preparation.h"

#include <charconv>
#include <utility>

#include "lowdim/image/transform.h"
#include "lowdim/model/edits.h"
#include "lowdim/model/model_files.h"

namespace lowdim {

Reading reading_of(const Options& options) {
  Reading reading{.grey = options.grey, .max_size = options.max_size};
  if (options.crop) reading.crop = parse_rectangle(*options.crop);
  return reading;
}

Image apply_reading_options(Image image, const Options& options) {
  if (!options.crop && !options.grey && !options.max_size) return image;
  return apply_reading(image, reading_of(options));
}

std::optional<FilterBank> builtin_bank(const Options& options) {
  // Ten variances are as many numbers as the covariances of four filters.
  if (!options.bank) return builtin_bank(options.statistic == Statistic::kVariance ? 10 : 4);
  const char* const end = options.bank->data() + options.bank->size();
  int filters = 0;
  const auto [rest, error] = std::from_chars(options.bank->data(), end, filters);
  if (error != std::errc() || rest != end) return std::nullopt;
  return builtin_bank(filters);
}

CovarianceMap analyze(Compute& compute, const Image& image, const FilterBank& bank,
                      const Options& options) {
  check(options);
  return analyze(compute, image, bank,
                 MapSettings{options.window, options.stride, options.statistic});
}

void apply_edits(Compute& compute, CovarianceMap& map, const Options& options) {
  if (options.threshold) threshold_eigenvalues(compute, map, *options.threshold);
  if (options.adaptive) threshold_eigenvalues_adaptively(compute, map, *options.adaptive);
  if (options.power) raise_eigenvalues(compute, map, *options.power);
  if (options.rank) limit_rank(compute, map, *options.rank);
  if (options.quantize) quantize_map(compute, map, *options.quantize);
}

}  // namespace lowdim
