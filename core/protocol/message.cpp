#include "protocol/message.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "image/transform.h"
#include "lowdim/error.h"

namespace lowdim::protocol {
namespace {

constexpr std::pair<const char*, Bytes Metadata::*> kBinaryMetadata[] = {
    {"profile", &Metadata::profile},
    {"colourTags", &Metadata::colour_tags},
    {"exif", &Metadata::exif}};
constexpr std::pair<const char*, std::vector<Image> Image::*> kStack[] = {
    {"moreChannels", &Image::more_channels}, {"moreFrames", &Image::more_frames}};

}  // namespace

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
  if (!image.alpha.empty()) json["alpha"] = pack_floats(image.alpha);
  const Metadata& metadata = image.metadata;
  for (const auto& [name, member] : kBinaryMetadata) {
    if (!(metadata.*member).empty()) json[name] = Json::binary(metadata.*member);
  }
  if (const auto& resolution = metadata.resolution) {
    json["resolution"] = {
        {"across", resolution->across}, {"down", resolution->down}, {"unit", resolution->unit}};
  }
  if (!metadata.imagej.empty()) json["imagej"] = metadata.imagej;
  if (!image.record.empty()) json["record"] = image.record;
  for (const auto& [name, member] : kStack) {
    for (const Image& picture : image.*member) json[name].push_back(pack_image(picture));
  }
  return json;
}

int whole_number(const Json& json, std::string_view what, const char* name) {
  const Json value = json.value(name, Json());
  if (!value.is_number_integer() || value != value.get<int>()) {
    throw Error("the {}'s {} '{}' is not a whole number", what, name, to_text(value));
  }
  return value.get<int>();
}

Image unpack_image(const Json& json) {
  const int channels = whole_number(json, "image", "channels");
  check_channels(channels);
  Image image(whole_number(json, "image", "width"), whole_number(json, "image", "height"),
              channels);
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
  if (json.contains("alpha")) image.alpha = unpack_floats(json["alpha"]);
  for (const auto& [name, member] : kBinaryMetadata) {
    if (json.contains(name)) image.metadata.*member = json[name].get_binary();
  }
  if (json.contains("resolution")) {
    const Json& given = json["resolution"];
    image.metadata.resolution = {given.at("across"), given.at("down"), given.at("unit")};
  }
  image.metadata.imagej = json.value("imagej", "");
  image.record = json.value("record", "");
  for (const auto& [name, member] : kStack) {
    if (!json.contains(name)) continue;
    for (const Json& picture : json[name]) (image.*member).push_back(unpack_image(picture));
  }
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

}  // namespace lowdim::protocol
