#include "model/model_files.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/embedded.h"
#include "io/npz_reader.h"
#include "io/text.h"
#include "io/zip.h"
#include "lowdim/error.h"
#include "lowdim/machine.h"
#include "model/fovea.h"
#include "model/luminance.h"
#include "model/map_array.h"

namespace lowdim {

std::span<const EmbeddedFile> embedded_banks();

namespace {

// Version 2 gave maps their scales and foveated windows, and left banks as they were.
constexpr int kBankVersion = 1;
constexpr int kFormatVersion = 2;

Bytes encode_filters(const FilterBank& bank) {
  return encode_npy({bank.count, bank.size, bank.size}, bank.taps);
}

Archive bank_archive(const FilterBank& bank, const Json& settings, const Json& more_meta) {
  Json meta = {
      {"format_version", kBankVersion}, {"program_version", version()}, {"settings", settings}};
  meta.update(more_meta);
  Archive archive;
  archive["filters.npy"] = encode_filters(bank);
  archive["meta.npy"] = encode_npy_text(to_text(meta));
  return archive;
}

NpzReader open_model(ByteView bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (!is_zip(bytes)) throw Error("not a bank or a map, which are .npz files");
  return NpzReader(bytes);
}

void check_bank_shape(const NpyHeader& header) {
  const ArrayShape& shape = header.shape;
  if (shape.size() != 3 || shape[1] != shape[2] || shape[0] < kFewestFilters ||
      shape[0] > kMostFilters || shape[1] < 1 || shape[1] > kLargestKernel) {
    throw Error("an array of shape {} is not a bank: {} to {} square filters of up to {}x{}",
                describe(shape), kFewestFilters, kMostFilters, kLargestKernel, kLargestKernel);
  }
  NpzReader::check_small(header);
}

FilterBank bank_from(const NpyArray& array) {
  const ArrayShape& shape = array.shape();
  FilterBank bank(static_cast<int>(shape[0]), static_cast<int>(shape[1]));
  bank.taps = array.numbers();
  check_bank(bank);
  return bank;
}

void check_map_shape(const NpyHeader& header, const ArrayShape& shape, double memory_limit) {
  if (header.shape != shape || header.is_text()) {
    throw Error("the map has shape {}, and its image, bank and windows call for {} numbers",
                describe(header.shape), describe(shape));
  }
  // As stored, as floats, and as the field.
  const double bytes = header.data_bytes() * (1 + 8.0 / header.item_size);
  if (bytes > std::min(memory_limit, static_cast<double>(PTRDIFF_MAX))) {
    throw Error("reading shape {} needs {:.2g} GB of memory, which is more than there is",
                describe(header.shape), bytes / 1e9)
        .with_code(Error::Code::kTooLarge);
  }
}

template <class Number>
Number meta_number(Json& section, const char* key, double least, double greatest) {
  const Json value = section.is_object() ? section[key] : Json();
  const bool fits = value.is_number() && value >= least && value <= greatest;
  if (!fits || (std::is_integral_v<Number> && value != std::floor(value.get<double>()))) {
    throw Error("its 'meta' gives {} as {}, outside {:g} to {:g}", key, to_text(value), least,
                greatest);
  }
  return value.get<Number>();
}

MapSource source_from(Json& image) {
  constexpr double kLargest = 1e30;
  MapSource source{.width = meta_number<int>(image, "width", kSmallestImage, kMostPixels),
                   .height = meta_number<int>(image, "height", kSmallestImage, kMostPixels),
                   .channels = meta_number<int>(image, "channels", 1, 3),
                   .mean = meta_number<double>(image, "mean", -kLargest, kLargest),
                   .least = meta_number<float>(image, "least", -kLargest, kLargest),
                   .offset = meta_number<float>(image, "offset", -kLargest, kLargest)};
  source.greatest = meta_number<float>(image, "greatest", -kLargest, kLargest);
  check_image_size(source.width, source.height);
  if (source.channels == 2) throw Error("its 'meta' gives channels as 2, not 1 or 3");
  if (source.greatest < source.least) {
    throw Error("its 'meta' gives greatest as {}, below least, {}", source.greatest, source.least);
  }
  const Json& depth = image["depth"];
  const std::string name = depth.is_string() ? depth.get<std::string>() : to_text(depth);
  const auto* found = std::ranges::find(kDepthNames, name);
  if (found == std::end(kDepthNames)) {
    throw Error("its 'meta' gives depth as {}, not one of {}", to_text(depth), joined(kDepthNames));
  }
  source.depth = static_cast<Depth>(found - kDepthNames);
  if (image.contains("deviation")) {
    source.deviation = meta_number<double>(image, "deviation", 0, kLargest);
  }
  if (image.contains("log_mean")) {
    source.log_mean = meta_number<double>(image, "log_mean", 1 / kLargest, kLargest);
  }
  return source;
}

MapSettings settings_from(Json& meta, Statistic statistic) {
  Json& settings = meta["settings"];
  const int scales =
      settings.contains("scales") ? meta_number<int>(settings, "scales", 1, kMostMapScales) : 1;
  if (!meta.contains("foveation")) {
    const int window = meta_number<int>(settings, "window", 1, kLargestWindow);
    return {window, meta_number<int>(settings, "stride", 1, window), statistic, scales};
  }
  Json& foveation = meta["foveation"];
  return {1, 1, statistic, scales,
          Foveation{meta_number<double>(foveation, "scaling", kLeastScaling, kGreatestScaling),
                    meta_number<double>(foveation, "x", -kFarthestFixation, kFarthestFixation),
                    meta_number<double>(foveation, "y", -kFarthestFixation, kFarthestFixation),
                    meta_number<double>(foveation, "fovea", 1, kFarthestFixation)}};
}

std::vector<float> numbers_of_shape(const NpzReader& archive, std::string_view name,
                                    const ArrayShape& shape) {
  const auto check = [&](const NpyHeader& header) {
    if (header.shape == shape) return;
    throw Error("shape {} is not {}", describe(header.shape), describe(shape));
  };
  return archive.read(name, check, [](const NpyArray& array) { return array.numbers(); });
}

// For each window of a scale: its ring, its spoke, and its centre's x and y in the whole image.
std::vector<float> window_places(const MapLayout& layout, int scale) {
  const FoveatedWindows finest = layout.foveated_windows();
  const FoveatedWindows windows = layout.from_scale(scale).foveated_windows();
  std::vector<float> places;
  for (const FoveatedWindows::Window window : windows.windows()) {
    const auto [x, y] = finest.centre(window);
    for (const double value : {1.0 * window.ring, 1.0 * window.spoke, x, y}) {
      places.push_back(static_cast<float>(value));
    }
  }
  return places;
}

// The settings fix the windows, so a file whose own list differs was not made for them.
void read_foveated_part(const NpzReader& archive, CovarianceMap& map) {
  const MapLayout layout = map.layout();
  for (int scale = 0; scale < map.settings.scales; ++scale) {
    const std::string name = name_at_scale("windows", scale);
    const std::vector<float> places = window_places(layout, scale);
    const std::vector<float> given = numbers_of_shape(archive, name, {std::ssize(places) / 4, 4});
    for (std::size_t at = 0; at < places.size(); at += 4) {
      if (given[at] == places[at] && given[at + 1] == places[at + 1]) continue;
      throw Error("'{}' has ring {} and spoke {} in row {}, and the foveation calls for {} and {}",
                  name, given[at], given[at + 1], at / 4, places[at], places[at + 1]);
    }
  }
  const Rectangle area = Fovea(layout).area();
  if (area.width == 0) return;
  ArrayShape shape{area.height, area.width};
  if (layout.channels > 1) shape.push_back(layout.channels);
  const std::vector<float> values = numbers_of_shape(archive, "fovea", shape);
  map.fovea = Image(area.width, area.height, layout.channels);
  for (std::size_t at = 0; at < values.size(); ++at) {
    map.fovea.plane(static_cast<int>(at % layout.channels))[at / layout.channels] = values[at];
  }
}

void add_foveated_part(const CovarianceMap& map, Json& meta, Archive& archive) {
  const Foveation& foveation = *map.settings.foveation;
  const Rectangle area = Fovea(map.layout()).area();
  meta["foveation"] = {{"scaling", foveation.scaling}, {"x", foveation.x},  {"y", foveation.y},
                       {"fovea", foveation.fovea},     {"left", area.left}, {"top", area.top}};
  for (int scale = 0; scale < map.settings.scales; ++scale) {
    const std::vector<float> places = window_places(map.layout(), scale);
    archive[name_at_scale("windows", scale) + ".npy"] =
        encode_npy({std::ssize(places) / 4, 4}, places);
  }
  if (area.width > 0) archive["fovea.npy"] = encode_npy_image(map.fovea);
}

CovarianceMap map_from(const NpzReader& archive, Statistic statistic, double memory_limit) {
  Json meta = archive.meta(kFormatVersion);
  CovarianceMap map;
  map.banks = archive.read("filters", check_bank_shape, bank_from);
  if (archive.has("second_filters")) {
    map.banks.second = archive.read("second_filters", check_bank_shape, bank_from);
  }
  map.source = source_from(meta["image"]);
  map.settings = settings_from(meta, statistic);
  if (map.settings.foveation) check_foveated(map.banks, map.layout());
  for (Json& edit : meta["edits"]) {
    const auto amount = meta_number<double>(edit, "amount", 0, 1e30);
    map.edits.push_back({edit["name"].is_string() ? edit["name"] : "", amount});
  }
  const std::vector<MatrixField::Shape> shapes = MapPyramid::shapes(map.banks, map.layout());
  std::vector<MatrixField> fields;
  for (const MapArray& stored : map_arrays(map.banks, map.layout())) {
    fields.push_back(archive.read(
        stored.name,
        [&](const NpyHeader& header) { check_map_shape(header, stored.shape, memory_limit); },
        [&](const NpyArray& array) {
          return covariances_from(array.numbers(), shapes[fields.size()]);
        }));
  }
  map.set_scales(std::move(fields));
  if (map.settings.foveation) read_foveated_part(archive, map);
  if (meta.contains("luminance"))
    check_luminance(map, meta_number<double>(meta, "luminance", 0, 1e30));
  const auto bytes = [&](std::string_view name) {
    if (!archive.has(name)) return Bytes();
    return archive.read(name, NpzReader::check_small,
                        [](const NpyArray& array) { return Bytes(std::from_range, array.data()); });
  };
  map.source.colours = {bytes("profile"), bytes("colour_tags")};
  if (archive.has("alpha")) {
    map.source.alpha = numbers_of_shape(archive, "alpha", {map.source.height, map.source.width});
  }
  return map;
}

template <int kFilters>
const FilterBank& embedded_bank() {
  static const FilterBank bank =
      decode_bank(find_embedded(embedded_banks(), formatted("bank{}.npz", kFilters)));
  return bank;
}

}  // namespace

Bytes encode_bank(const FilterBank& bank) {
  Json settings = Json::parse(bank.settings, nullptr, false);
  if (!settings.is_object()) settings = Json::object();
  if (bank.log_intensity) settings["log_intensity"] = true;
  return encode_zip(bank_archive(bank, settings, Json::object()));
}

Bytes encode_map(const CovarianceMap& map, const Json& settings) {
  const MapSource& source = map.source;
  Json all_settings = settings;
  if (!map.settings.foveation) {
    all_settings["window"] = map.settings.window;
    all_settings["stride"] = map.settings.stride;
  }
  all_settings["scales"] = map.settings.scales;
  all_settings["statistic"] = kStatisticNames[static_cast<int>(map.settings.statistic)];
  const Json depth = source.depth <= Depth::k16 ? Json(source.depth == Depth::k8 ? 8 : 16)
                                                : Json(kDepthNames[static_cast<int>(source.depth)]);
  Json meta = {{"format_version", kFormatVersion},
               {"image",
                {{"width", source.width},
                 {"height", source.height},
                 {"channels", source.channels},
                 {"depth", depth},
                 {"mean", source.mean},
                 {"least", source.least},
                 {"greatest", source.greatest},
                 {"offset", source.offset}}},
               {"edits", Json::array()}};
  if (source.deviation) meta["image"]["deviation"] = *source.deviation;
  if (source.log_mean) meta["image"]["log_mean"] = *source.log_mean;
  if (holds_mean(map)) meta["luminance"] = mean_luminance(map);
  for (const MapEdit& edit : map.edits) {
    meta["edits"].push_back({{"name", edit.name}, {"amount", edit.amount}});
  }
  Archive archive;
  if (map.settings.foveation) add_foveated_part(map, meta, archive);
  archive.merge(bank_archive(map.banks.first, all_settings, meta));
  if (map.banks.second) archive["second_filters.npy"] = encode_filters(*map.banks.second);
  const Metadata& colours = source.colours;
  if (!colours.profile.empty()) archive["profile.npy"] = encode_npy_bytes(colours.profile);
  if (!colours.colour_tags.empty()) {
    archive["colour_tags.npy"] = encode_npy_bytes(colours.colour_tags);
  }
  if (!source.alpha.empty()) {
    archive["alpha.npy"] = encode_npy({source.height, source.width}, source.alpha);
  }

  // The matrices of a large map are hundreds of megabytes, and go straight into the file's bytes.
  ArchiveView members;
  std::vector<std::vector<float>> values;
  std::vector<Bytes> headers;
  for (int scale = 0; const MapArray& array : map_arrays(map.banks, map.layout())) {
    members[array.name + ".npy"] = {headers.emplace_back(npy_header("<f4", array.shape)),
                                    bytes_of(values.emplace_back(to_array(map.scale(scale++))))};
  }
  for (const auto& [name, bytes] : archive) members[name] = {bytes};
  return encode_zip(members);
}

bool is_bare_bank(ByteView bytes) {
  if (!as_text(bytes).starts_with(kNpySignature)) return false;
  const ArrayShape shape = NpyHeader(bytes).shape;
  return shape.size() == 3 && shape[1] == shape[2] && shape[2] != 1 && shape[2] != 3;
}

std::optional<MapSource> decode_map_source(ByteView bytes) {
  const NpzReader archive = open_model(bytes);
  if (!archive.has("covariance") && !archive.has("variance")) return std::nullopt;
  return source_from(archive.meta(kFormatVersion)["image"]);
}

FilterBank decode_bank(ByteView bytes) {
  if (as_text(bytes).starts_with(kNpySignature)) {
    check_bank_shape(NpyHeader(bytes));
    return bank_from(NpyArray(bytes));
  }
  const NpzReader archive = open_model(bytes);
  Json meta = archive.has("meta") ? archive.meta(kFormatVersion) : Json::object();
  FilterBank bank = archive.read("filters", check_bank_shape, bank_from);
  if (Json& settings = meta["settings"]; settings.is_object()) {
    bank.settings = to_text(settings);
    bank.log_intensity = settings["log_intensity"] == true;
  }
  return bank;
}

CovarianceMap decode_map(ByteView bytes, double memory_limit) {
  if (!bytes.empty() && !is_zip(bytes)) throw Error("not a map, which analyze makes");
  const NpzReader archive = open_model(bytes);
  if (archive.has("covariance")) return map_from(archive, Statistic::kCovariance, memory_limit);
  if (archive.has("variance")) return map_from(archive, Statistic::kVariance, memory_limit);
  decode_bank(bytes);
  throw Error("a bank, not a map: it has no array 'covariance' or 'variance'");
}

Json decode_settings(ByteView bytes) { return open_model(bytes).meta(kFormatVersion)["settings"]; }

const FilterBank& builtin_bank(int filters) {
  switch (filters) {
    case 4:
      return embedded_bank<4>();
    case 7:
      return embedded_bank<7>();
    case 10:
      return embedded_bank<10>();
    case 12:
      return embedded_bank<12>();
    default:
      throw UsageError("", "bank {} is not built in; there are 4, 7, 10 and 12", filters);
  }
}

const Banks& texture_banks() {
  static const Banks banks{decode_bank(find_embedded(embedded_banks(), "first-layer.npz")),
                           decode_bank(find_embedded(embedded_banks(), "second-layer.npz"))};
  return banks;
}

}  // namespace lowdim
