#include "model/model_files.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "io/embedded.h"
#include "io/npz_reader.h"
#include "io/zip.h"
#include "lowdim/error.h"
#include "lowdim/format.h"
#include "lowdim/version.h"
#include "model/map_array.h"

namespace lowdim {

std::span<const EmbeddedFile> embedded_banks();

namespace {

constexpr int kFormatVersion = 1;

Bytes encode_filters(const FilterBank& bank) {
  return encode_npy({bank.count, bank.size, bank.size}, bank.taps);
}

Archive bank_archive(const FilterBank& bank, const Json& settings, const Json& more_meta) {
  Json meta = {
      {"format_version", kFormatVersion}, {"program_version", version()}, {"settings", settings}};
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
  if (energy(bank.taps) == 0) throw Error("the bank's filters are all zeros");
  return bank;
}

ArrayShape array_shape(const MatrixField::Shape& field) {
  ArrayShape shape{field.rows, field.columns, field.order};
  if (!field.diagonal) shape.push_back(field.order);
  return shape;
}

Bytes encode_matrices(const MatrixField& field) {
  Bytes file = npy_header("<f4", array_shape(field.shape()));
  const std::size_t header = file.size();
  file.resize(header + sizeof(float) * array_size(field.shape()));
  for_each_array_value(field, [data = &file[header]](float value, std::size_t index) {
    std::memcpy(data + sizeof(float) * index, &value, sizeof(float));
  });
  return file;
}

void check_map_shape(const NpyHeader& header, const MatrixField::Shape& shape,
                     double memory_limit) {
  if (header.shape != array_shape(shape) || header.is_text()) {
    throw Error("the map has shape {}, and its image, bank and stride call for {} numbers",
                describe(header.shape), describe(array_shape(shape)));
  }
  // As stored, as floats, and as the field.
  const double bytes = header.data_bytes() * (1 + 8.0 / header.item_size);
  if (bytes > std::min(memory_limit, static_cast<double>(PTRDIFF_MAX))) {
    throw Error(
        "reading shape {} needs {:.2g} GB of memory, which is more than there is; analyze with a "
        "larger --stride",
        describe(header.shape), bytes / 1e9);
  }
}

float largest_magnitude(std::span<const float> values) {
  return std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); }));
}

MatrixField matrices_from(const NpyArray& array, const MatrixField::Shape& shape) {
  const std::vector<float> values = array.numbers();
  const float rounding = 1e-7F * largest_magnitude(values);
  const std::size_t order = shape.order;
  MatrixField field(shape);
  for (int cell = 0; cell < shape.cells(); ++cell) {
    if (shape.diagonal) {
      for (int i = 0; i < shape.order; ++i) field.plane(i)[cell] = values[cell * order + i];
      continue;
    }
    const std::span matrix(&values[cell * order * order], order * order);
    const float tolerance = 1e-3F * largest_magnitude(matrix) + rounding;
    for (int i = 0; i < shape.order; ++i) {
      for (int j = i; j < shape.order; ++j) {
        const float upper = matrix[i * order + j];
        const float lower = matrix[j * order + i];
        if (std::abs(upper - lower) > tolerance) {
          throw Error("the covariance at [{}, {}] is not symmetric: {:g} against {:g}",
                      cell / shape.columns, cell % shape.columns, upper, lower);
        }
        field.plane(shape.entry(i, j))[cell] = upper + (lower - upper) / 2;
      }
    }
  }
  return field;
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
  if (depth != 8 && depth != 16 && depth != "float") {
    throw Error("its 'meta' gives depth as {}, not 8, 16 or \"float\"", to_text(depth));
  }
  source.depth = depth == 8 ? Depth::k8 : depth == 16 ? Depth::k16 : Depth::kFloat;
  return source;
}

CovarianceMap map_from(const NpzReader& archive, Statistic statistic, double memory_limit) {
  Json meta = archive.meta(kFormatVersion);
  CovarianceMap map;
  map.banks = archive.read("filters", check_bank_shape, bank_from);
  if (archive.has("second_filters")) {
    map.banks.second = archive.read("second_filters", check_bank_shape, bank_from);
  }
  map.source = source_from(meta["image"]);
  map.settings.window = meta_number<int>(meta["settings"], "window", 1, kLargestWindow);
  map.settings.stride = meta_number<int>(meta["settings"], "stride", 1, map.settings.window);
  map.settings.statistic = statistic;
  for (Json& edit : meta["edits"]) {
    const auto amount = meta_number<double>(edit, "amount", 0, 1e30);
    map.edits.push_back({edit["name"].is_string() ? edit["name"] : "", amount});
  }
  const MatrixField::Shape shape = MapStack::field(map.banks, map.layout());
  map.matrices = archive.read(
      kStatisticNames[static_cast<int>(statistic)],
      [&](const NpyHeader& header) { check_map_shape(header, shape, memory_limit); },
      [&](const NpyArray& array) { return matrices_from(array, shape); });
  if (archive.has("profile")) {
    map.source.profile = archive.read("profile", NpzReader::check_small, [](const NpyArray& array) {
      return Bytes(array.data().begin(), array.data().end());
    });
  }
  return map;
}

}  // namespace

Bytes encode_bank(const FilterBank& bank, const Json& settings) {
  return encode_zip(bank_archive(bank, settings, Json::object()));
}

Bytes encode_map(const CovarianceMap& map, const Json& settings) {
  const MapSource& source = map.source;
  const std::string_view statistic = kStatisticNames[static_cast<int>(map.settings.statistic)];
  Json all_settings = settings;
  all_settings["window"] = map.settings.window;
  all_settings["stride"] = map.settings.stride;
  all_settings["statistic"] = statistic;
  const Json depth =
      source.depth == Depth::kFloat ? Json("float") : Json(source.depth == Depth::k8 ? 8 : 16);
  Json meta = {{"image",
                {{"width", source.width},
                 {"height", source.height},
                 {"channels", source.channels},
                 {"depth", depth},
                 {"mean", source.mean},
                 {"least", source.least},
                 {"greatest", source.greatest},
                 {"offset", source.offset}}},
               {"edits", Json::array()}};
  for (const MapEdit& edit : map.edits) {
    meta["edits"].push_back({{"name", edit.name}, {"amount", edit.amount}});
  }
  Archive archive = bank_archive(map.banks.first, all_settings, meta);
  if (map.banks.second) archive["second_filters.npy"] = encode_filters(*map.banks.second);
  archive[formatted("{}.npy", statistic)] = encode_matrices(map.matrices);
  if (!source.profile.empty()) archive["profile.npy"] = encode_npy_bytes(source.profile);
  return encode_zip(archive);
}

bool looks_like_model(ByteView bytes) { return is_zip(bytes); }

std::variant<FilterBank, CovarianceMap> decode_model(ByteView bytes, double memory_limit) {
  if (!as_text(bytes).starts_with(kNpySignature)) {
    const NpzReader archive = open_model(bytes);
    if (archive.has("covariance")) return map_from(archive, Statistic::kCovariance, memory_limit);
    if (archive.has("variance")) return map_from(archive, Statistic::kVariance, memory_limit);
  }
  return decode_bank(bytes);
}

FilterBank decode_bank(ByteView bytes) {
  if (as_text(bytes).starts_with(kNpySignature)) {
    check_bank_shape(NpyHeader(bytes));
    return bank_from(NpyArray(bytes));
  }
  const NpzReader archive = open_model(bytes);
  if (archive.has("meta")) archive.meta(kFormatVersion);  // refuses a newer format
  return archive.read("filters", check_bank_shape, bank_from);
}

CovarianceMap decode_map(ByteView bytes, double memory_limit) {
  if (!bytes.empty() && !is_zip(bytes)) throw Error("not a map; 'lowdim analyze' makes one");
  auto model = decode_model(bytes, memory_limit);
  if (auto* map = std::get_if<CovarianceMap>(&model)) return std::move(*map);
  throw Error("a bank, not a map: it has no array 'covariance' or 'variance'");
}

Json decode_settings(ByteView bytes) { return open_model(bytes).meta(kFormatVersion)["settings"]; }

FilterBank builtin_bank(int filters) {
  if (std::ranges::count(kBuiltinBankSizes, filters) == 0) {
    throw UsageError("bank {} is not built in; there are 4, 7, 10 and 12", filters);
  }
  return decode_bank(find_embedded(embedded_banks(), formatted("bank{}.npz", filters)));
}

Banks texture_banks() {
  return {decode_bank(find_embedded(embedded_banks(), "first-layer.npz")),
          decode_bank(find_embedded(embedded_banks(), "second-layer.npz"))};
}

}  // namespace lowdim
