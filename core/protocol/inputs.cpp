#include "protocol/inputs.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/codecs.h"
#include "jobs/preparation.h"
#include "lowdim/error.h"
#include "model/map_array.h"
#include "model/model_files.h"

namespace lowdim::engine {
namespace {

std::string name_of(const Json& input) { return input.value("name", ""); }

// Returns work(), with the input's name before the message of any Error.
template <class Work>
auto naming(const Json& input, const Work& work) {
  try {
    return work();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (name_of(input).empty()) throw;
    throw Error("'{}': {}", name_of(input), error.what());
  }
}

std::vector<float> finite_floats(const Json& json, std::size_t count, std::string_view what) {
  std::vector<float> values = unpack_floats(json);
  if (values.size() != count) {
    throw Error("the {} has {} values, and its sizes need {}", what, values.size(), count);
  }
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw Error("the {} holds NaN or infinity", what);
  }
  return values;
}

}  // namespace

Json pack_bank(const FilterBank& bank, const Json& settings) {
  return {{"count", bank.count},
          {"size", bank.size},
          {"filters", pack_floats(bank.taps)},
          {"file", Json::binary(encode_bank(bank, settings))}};
}

Json pack_map(const CovarianceMap& map, const Json& settings) {
  const MatrixField::Shape& shape = map.matrices.shape();
  std::vector<float> values(array_size(shape));
  for_each_array_value(map.matrices,
                       [&](float value, std::size_t index) { values[index] = value; });
  return {{"rows", shape.rows},
          {"columns", shape.columns},
          {"responses", shape.order},
          {"values", pack_floats(values)},
          {"file", Json::binary(encode_map(map, settings))}};
}

ByteView Inputs::bytes(const Json& input) const {
  if (input.contains("file")) return input["file"].get_binary();
  const auto found = files_.find(name_of(input));
  if (found == files_.end()) throw Error("no such file is open");
  return found->second.bytes;
}

DecodedImage Inputs::read_image(ByteView bytes, const std::string& name,
                                const Options& options) const {
  if (looks_like_model(bytes) && !looks_like_image(bytes, name)) {
    throw Error("a .npz archive, not an image");
  }
  Reading reading = reading_of(options);
  reading.memory_limit = memory_limit_;
  return decode_image(bytes, name, reading);
}

std::string_view Inputs::open(const Json& input, const Options& options) {
  const ByteView content = bytes(input);
  const std::string name = name_of(input);
  OpenFile file{{content.begin(), content.end()}, to_text(to_json(options, Option::kReading)), {}};
  const std::string_view kind = naming(input, [&] {
    if (looks_like_model(content) && !looks_like_image(content, name)) {
      return std::holds_alternative<FilterBank>(decode_model(content, memory_limit_)) ? "bank"
                                                                                      : "map";
    }
    try {
      file.read = read_image(content, name, options);
      return "image";
    } catch (const Error&) {
      // A bare N × K × K array is a bank.
      if (extension_of(name) != ".npy") throw;
      decode_bank(content);
      return "bank";
    }
  });
  files_[name] = std::move(file);
  return kind;
}

DecodedImage Inputs::image(const Json& input, const Options& options) {
  return naming(input, [&] {
    if (input.contains("data")) {
      const Image image = unpack_image(input);
      return DecodedImage{apply_reading_options(image, options), {}, image.width, image.height};
    }
    const ByteView content = bytes(input);
    if (input.contains("file")) return read_image(content, name_of(input), options);
    OpenFile& file = files_.at(name_of(input));
    const std::string read_with = to_text(to_json(options, Option::kReading));
    if (!file.read || file.read_with != read_with) {
      file.read = read_image(content, name_of(input), options);
      file.read_with = read_with;
    }
    return *file.read;
  });
}

bool Inputs::is_map(const Json& input) const {
  return !input.contains("data") && looks_like_model(bytes(input)) &&
         !looks_like_image(bytes(input), name_of(input));
}

CovarianceMap Inputs::map(const Json& input) const {
  CovarianceMap map = naming(input, [&] { return decode_map(bytes(input), memory_limit_); });
  if (input.contains("values")) {
    const std::vector<float> values =
        finite_floats(input["values"], array_size(map.matrices.shape()), "map");
    for_each_array_value(map.matrices,
                         [&](float& value, std::size_t index) { value = values[index]; });
  }
  return map;
}

Json Inputs::map_settings(const Json& input) const { return decode_settings(bytes(input)); }

std::optional<FilterBank> Inputs::bank(const Json& input) const {
  if (input.is_null()) return std::nullopt;
  if (!input.contains("filters")) return naming(input, [&] { return decode_bank(bytes(input)); });
  // Through the file's reader, which knows what a bank may be.
  FilterBank bank(std::clamp(input.value("count", 0), 0, kMostFilters),
                  std::clamp(input.value("size", 0), 0, kLargestKernel));
  bank.taps = finite_floats(input["filters"], bank.taps.size(), "bank");
  return decode_bank(encode_bank(bank, Json::object()));
}

}  // namespace lowdim::engine
