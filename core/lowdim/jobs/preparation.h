#pragma once

#include <optional>

#include "lowdim/image/reading.h"
#include "lowdim/jobs/options.h"
#include "lowdim/model/covariance_map.h"

// What the options ask for before a job starts, the same in every interface.
namespace lowdim {

// Crops, takes the luma, and scales down, in that order: while decoding, or afterwards.
Reading reading_of(const Options& options);
Image apply_reading_options(Image image, const Options& options);

// The built-in bank that the options name or imply, or nothing if they name a file.
std::optional<FilterBank> builtin_bank(const Options& options);

CovarianceMap analyze(Compute& compute, const Image& image, const FilterBank& bank,
                      const Options& options);

// Threshold, adaptive, power, rank and quantize, in that order, where given.
void apply_edits(Compute& compute, CovarianceMap& map, const Options& options);

}  // namespace lowdim
