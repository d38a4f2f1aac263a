#pragma once

#include "cli/command.h"
#include "jobs/preparation.h"

// Reading what a command names, with errors and notices that name the file.
namespace lowdim::cli {

// With the reading options applied.
Image decode_input_image(const Path& path, ByteView bytes, const Options& options,
                         const SizeCheck& check = {});
Image read_image(const Path& path, const Options& options, const SizeCheck& check = {});

// Of the map that the options ask for.
MapLayout map_layout(int width, int height, int channels, const Options& options);

bool is_model(const Path& path, ByteView bytes);
CovarianceMap decode_input_map(const Path& path, ByteView bytes);

// The options that make a map from an image.
inline constexpr unsigned kAnalysisGroups = Option::kReading | Option::kMap;

// For an input that is a map already: its own settings, as `map`, in place of those options.
Json settings_with_map(Json settings, const Path& path, ByteView bytes);

// Empty for a built-in bank.
Path bank_file(const std::optional<std::string>& bank);
BankFiles read_bank_files(const Options& options);
Banks read_banks(const Options& options, Option::Group job = Option::kMap);

// As xxh128sum prints it.
std::string checksum(ByteView bytes);

}  // namespace lowdim::cli
