#pragma once

#include <optional>

#include "image/reading.h"
#include "io/json.h"
#include "lowdim/file.h"
#include "model/covariance_map.h"

// Banks and maps as .npz files. docs/files.md is the format.
namespace lowdim {

Bytes encode_bank(const FilterBank& bank);

// `settings` say how it was made.
Bytes encode_map(const CovarianceMap& map, const Json& settings);

// Whether it is a .npy whose shape is a bank's, and no image's.
bool is_bare_bank(ByteView bytes);

// What a map remembers of its image, or nothing if the archive is a bank.
std::optional<MapSource> decode_map_source(ByteView bytes);

// A map that needs more bytes than `memory_limit` is refused before it is unpacked.
CovarianceMap decode_map(ByteView bytes, double memory_limit = kNoLimit);

// From a bank, a map, or a bare N×K×K .npy.
FilterBank decode_bank(ByteView bytes);

// The settings that a bank or a map was saved with.
Json decode_settings(ByteView bytes);

// Each of these is decoded once.
const FilterBank& builtin_bank(int filters);

// Small filters, whose bands overlap, so that the covariances between them say much.
const Banks& texture_banks();

}  // namespace lowdim
