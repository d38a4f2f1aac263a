#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "lowdim/image.h"
#include "protocol/json.h"

// Requests to the engine and its replies are JSON, with arrays as binary values.
namespace lowdim::protocol {

// Marks a binary value as floats. JavaScript sees a Float32Array, and otherwise a Uint8Array.
inline constexpr int kFloatSubtype = 1;

Json pack_floats(std::span<const float> values);
std::vector<float> unpack_floats(const Json& json);

// A member of a packed image or bank, which must be a whole number.
int whole_number(const Json& json, std::string_view what, const char* name);

// As web/src/values.ts describes an image, with the channels of a pixel side by side.
Json pack_image(const Image& image);
Image unpack_image(const Json& json);

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

// What there is to draw. A later snapshot of a task holds only what has changed.
struct Snapshot {
  ByName<Image> pictures;
  ByName<std::vector<float>> series;
  ByName<double> numbers;
};

Json pack_snapshot(const Snapshot& snapshot);
Snapshot unpack_snapshot(const Json& json);

}  // namespace lowdim::protocol
