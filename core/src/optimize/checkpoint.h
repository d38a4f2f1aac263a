#pragma once

#include <span>

#include "io/json.h"
#include "lowdim/file.h"
#include "optimize/state.h"

// A checkpoint is a .npz file. Its `meta` has the format and program versions, the `settings` that
// identify the run, and the state's `numbers`; the state's arrays are its other members.
namespace lowdim {

void encode_checkpoint(const State& state, const Json& settings, Sink& sink);

// Refuses the checkpoint of a run with other settings, naming the first that differs, but leaves
// its `input` to the caller. The bytes must outlive the state.
State decode_checkpoint(ByteView bytes, const Json& settings);

// Continues a CRC-32, by which a checkpoint knows its input.
std::uint32_t fingerprint(std::span<const float> values, std::uint32_t so_far = 0);

}  // namespace lowdim
