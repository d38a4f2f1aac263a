#pragma once

#include <variant>

#include "io/json.h"
#include "io/reading.h"
#include "lowdim/bytes.h"
#include "model/covariance_map.h"

// Banks and maps as .npz files. docs/files.md is the format.
namespace lowdim {

// `settings` say how it was made.
Bytes encode_bank(const FilterBank& bank, const Json& settings);
Bytes encode_map(const CovarianceMap& map, const Json& settings);

// Whether the bytes are meant as a bank or a map, and not as an image.
bool looks_like_model(ByteView bytes);

// A map that needs more bytes than `memory_limit` is refused before it is unpacked.
std::variant<FilterBank, CovarianceMap> decode_model(ByteView bytes,
                                                     double memory_limit = kNoLimit);
CovarianceMap decode_map(ByteView bytes, double memory_limit = kNoLimit);

// From a bank, a map, or a bare N×K×K .npy.
FilterBank decode_bank(ByteView bytes);

// The settings that a bank or a map was saved with.
Json decode_settings(ByteView bytes);

inline constexpr int kBuiltinBankSizes[] = {4, 7, 10, 12};
FilterBank builtin_bank(int filters);

// Small filters, whose bands overlap, so that the covariances between them say much.
Banks texture_banks();

}  // namespace lowdim
