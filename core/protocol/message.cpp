#include "protocol/message.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "lowdim/error.h"

namespace lowdim::engine {

Json pack_floats(std::span<const float> values) {
  const ByteView bytes = bytes_of(values);
  return Json::binary(Bytes(bytes.begin(), bytes.end()), kFloatSubtype);
}

std::vector<float> unpack_floats(const Json& json) {
  if (!json.is_binary() || json.get_binary().subtype() != kFloatSubtype) {
    throw Error("the values are not in a Float32Array");
  }
  const Bytes& bytes = json.get_binary();
  std::vector<float> values(bytes.size() / sizeof(float));
  std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(values.data()));
  return values;
}

Json pack_image(const Image& image) {
  std::vector<float> samples(image.values.size());
  for (int channel = 0; channel < image.channels; ++channel) {
    const std::span plane = image.plane(channel);
    for (std::size_t i = 0; i < plane.size(); ++i) samples[i * image.channels + channel] = plane[i];
  }
  Json json = {{"width", image.width},       {"height", image.height},
               {"channels", image.channels}, {"depth", kDepthNames[static_cast<int>(image.depth)]},
               {"linear", image.linear},     {"data", pack_floats(samples)}};
  if (!image.profile.empty()) json["profile"] = Json::binary(image.profile);
  return json;
}

Image unpack_image(const Json& json) {
  const auto length = [&](const char* name) {
    const Json value = json.value(name, Json());
    if (!value.is_number_integer()) {
      throw Error("the image's {} '{}' is not a whole number", name, to_text(value));
    }
    return value.get<std::int64_t>();
  };
  const std::int64_t channels = length("channels");
  if (channels != 1 && channels != 3) {
    throw Error("the image has '{}' channels, and must have 1 or 3", channels);
  }
  Image image(length("width"), length("height"), static_cast<int>(channels));
  const std::vector<float> samples = unpack_floats(json.at("data"));
  if (samples.size() != image.values.size()) {
    throw Error("the image's data has {} values, and {}x{}x{} needs {}", samples.size(),
                image.width, image.height, channels, image.values.size());
  }
  for (int channel = 0; channel < image.channels; ++channel) {
    const std::span plane = image.plane(channel);
    for (std::size_t i = 0; i < plane.size(); ++i) plane[i] = samples[i * image.channels + channel];
  }
  const auto* depth = std::ranges::find(kDepthNames, json.value("depth", ""));
  if (depth != std::end(kDepthNames)) image.depth = static_cast<Depth>(depth - kDepthNames);
  if (json.contains("profile")) image.profile = json["profile"].get_binary();
  image.linear = json.value("linear", false);
  return image;
}

Json pack_snapshot(const Snapshot& snapshot) {
  Json json = Json::object();
  for (const auto& [name, picture] : snapshot.pictures) json[name] = pack_image(picture);
  for (const auto& [name, values] : snapshot.series) json[name] = pack_floats(values);
  for (const auto& [name, number] : snapshot.numbers) json[name] = number;
  return json;
}

Snapshot unpack_snapshot(const Json& json) {
  Snapshot snapshot;
  for (const auto& item : json.items()) {
    const Json& value = item.value();
    if (value.is_object()) snapshot.pictures[item.key()] = unpack_image(value);
    if (value.is_binary()) snapshot.series[item.key()] = unpack_floats(value);
    if (value.is_number()) snapshot.numbers[item.key()] = value.get<double>();
  }
  return snapshot;
}

}  // namespace lowdim::engine
