#pragma once

#include <optional>

#include "io/reading.h"
#include "jobs/options.h"
#include "model/covariance_map.h"

// What the options ask for before a job starts, the same in every interface.
namespace lowdim {

// Crops, takes the luma, and scales down, in that order: while decoding, or afterwards.
Reading reading_of(const Options& options);
Image apply_reading_options(Image image, const Options& options);

// Whether a bank's option names a file, and not a built-in size.
bool names_file(const std::optional<std::string>& bank);

// What the caller has read for the options `bank` and `second-bank`.
struct BankFiles {
  std::optional<FilterBank> first{};
  std::optional<FilterBank> second{};
};

// The banks of a map, a texture or a training, as `job` is kMap, kTexture or kTraining. Training
// uses only the first, and only when it learns a second layer.
Banks choose_banks(const Options& options, BankFiles files = {}, Option::Group job = Option::kMap);

CovarianceMap analyze(Compute& compute, const Image& image, const Banks& banks,
                      const Options& options);

// Threshold, adaptive, power, rank and quantize, in that order, where given.
void apply_edits(Compute& compute, CovarianceMap& map, const Options& options);

// The report of an analysis or an edit.
Json describe_map(const CovarianceMap& map, double seconds);

}  // namespace lowdim
