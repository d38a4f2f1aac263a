#include "jobs/records.h"

#include <xxhash.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/text.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

using enum Field::Kind;

template <class Source>
void add_source(const std::string& name, const std::optional<Source>& source, Json& json) {
  if (!source) return;
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, int>) {
          json[name] = std::to_string(held);
        } else if constexpr (std::is_same_v<Held, File>) {
          json[name] = held.name();
          json[name + "_xxh128"] = held.checksum();
        } else if constexpr (std::is_same_v<Held, Image>) {
          json[name + "_xxh128"] = checksum(bytes_of(held.values));
        } else {
          json[name + "_xxh128"] = checksum(bytes_of(held.taps));
        }
      },
      *source);
}

}  // namespace

void check_range(const Field& field, const Field::Value& value) {
  const Field::About& about = field.about;
  const auto* number = std::get_if<double>(&value);
  if (number && field.kind == kChoice && !(*number >= 0 && *number < std::ssize(about.choices))) {
    throw UsageError(about.name, "'{}' is not one of {}", *number, joined(about.choices));
  }
  const bool ranged = field.kind == kInteger || field.kind == kNumber;
  if (number && ranged && !(*number >= about.least && *number <= about.greatest)) {
    throw UsageError(about.name, "'{}' is outside {} to {}", to_text(field, value), about.least,
                     about.greatest);
  }
  if (const auto* size = std::get_if<Size>(&value);
      size &&
      (std::min(size->width, size->height) < 8 || 1.0 * size->width * size->height > kMostPixels)) {
    throw UsageError(about.name, "'{}' is outside 8x8 to {} megapixels", to_text(field, value),
                     kMostPixels / 1'000'000);
  }
  if (const auto* point = std::get_if<Point>(&value);
      point && !(std::abs(point->x) <= 1e6 && std::abs(point->y) <= 1e6)) {
    throw UsageError(about.name, "'{}' is more than a million pixels away", to_text(field, value));
  }
}

Fields::Fields(std::initializer_list<Field> fields) : vector(fields) {}

Fields::Fields(Field::Group group, std::initializer_list<Field> fields) : vector(fields) {
  for (Field& field : *this) field.about.group = group;
}

Fields Fields::operator+(const Fields& more) const {
  Fields both = *this;
  both.append_range(more);
  return both;
}

void Fields::check() const {
  for (const Field& field : *this) check_range(field, field.get());
}

std::string to_text(const Field& field, const Field::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* at = std::get_if<Point>(&value)) return formatted("{},{}", at->x, at->y);
  if (const auto* size = std::get_if<Size>(&value)) {
    return formatted("{}x{}", size->width, size->height);
  }
  if (const auto* area = std::get_if<Rectangle>(&value)) {
    return formatted("{}x{}+{}+{}", area->width, area->height, area->left, area->top);
  }
  const auto* number = std::get_if<double>(&value);
  if (!number) return "";
  if (field.kind == kSwitch) return *number != 0 ? "true" : "false";
  if (field.kind == kChoice) return std::string(field.about.choices[static_cast<int>(*number)]);
  return field.kind == kInteger ? formatted("{:.0f}", *number) : formatted("{}", *number);
}

Json to_json(const Fields& fields) {
  Json json = Json::object();
  for (const Field& field : fields) {
    const std::string name(field.about.name);
    if (field.kind == kImage) add_source(name, field.image(), json);
    if (field.kind == kBank) add_source(name, field.bank(), json);
    const Field::Value value = field.get();
    if (std::holds_alternative<std::monostate>(value)) continue;
    json[name] = field.kind == kSwitch    ? Json(std::get<double>(value) != 0)
                 : field.kind == kInteger ? Json(std::llround(std::get<double>(value)))
                 : field.kind == kNumber  ? Json(std::get<double>(value))
                                          : Json(to_text(field, value));
  }
  return json;
}

Json settings_of(const Fields& options, const Machine& machine) {
  Json settings = to_json(options);
  settings.erase("format");  // The file itself shows it.
  settings["simd"] = machine.simd();
  return settings;
}

std::string image_record(const Json& settings, const Fields& report) {
  Json record = {{"program_version", version()}, {"settings", settings}};
  if (!report.empty()) {
    Json& json = record["report"] = to_json(report);
    json.erase("seconds");
    if (!json.contains("stop_reason") || json["stop_reason"] == "interrupted") {
      record["unfinished"] = true;
    }
  }
  return to_text(record);
}

std::string checksum(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace lowdim
