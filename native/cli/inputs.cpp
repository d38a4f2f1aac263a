#include "cli/inputs.h"

#include <xxhash.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "cli/console.h"
#include "io/codecs.h"
#include "model/model_files.h"
#include "system/memory.h"

namespace lowdim::cli {

Image decode_input_image(const Path& path, ByteView bytes, const Options& options,
                         const SizeCheck& check) {
  return concerning(path, [&] {
    if (is_model(path, bytes)) throw Error("a .npz archive, not an image");
    Reading reading = reading_of(options);
    reading.memory_limit = memory_limit();
    reading.check = check;
    DecodedImage decoded = decode_image(bytes, path.string(), reading);
    for (const std::string& notice : decoded.notices) {
      tell_once(std::format("'{}': {}", path.string(), notice));
    }
    return std::move(decoded.image);
  });
}

Image read_image(const Path& path, const Options& options, const SizeCheck& check) {
  return decode_input_image(path, MappedFile(path).bytes(), options, check);
}

MapLayout map_layout(int width, int height, int channels, const Options& options) {
  return {width, height, channels, {options.window, options.stride, options.statistic}};
}

bool is_model(const Path& path, ByteView bytes) {
  return looks_like_model(bytes) && !looks_like_image(bytes, path.string());
}

CovarianceMap decode_input_map(const Path& path, ByteView bytes) {
  return concerning(path, [&] { return decode_map(bytes, memory_limit()); });
}

Json settings_with_map(Json settings, const Path& path, ByteView bytes) {
  const Json analysis = to_json(Options(), kAnalysisGroups);
  for (const auto& field : analysis.items()) settings.erase(field.key());
  settings["map"] = concerning(path, [&] { return decode_settings(bytes); });
  return settings;
}

Path bank_file(const std::optional<std::string>& bank) {
  return names_file(bank) ? Path(*bank) : Path();
}

BankFiles read_bank_files(const Options& options) {
  const auto read = [](const Path& path) -> std::optional<FilterBank> {
    if (path.empty()) return std::nullopt;
    const MappedFile file(path);
    return concerning(path, [&] { return decode_bank(file.bytes()); });
  };
  return {read(bank_file(options.bank)), read(bank_file(options.second_bank))};
}

Banks read_banks(const Options& options, Option::Group job) {
  return choose_banks(options, read_bank_files(options), job);
}

std::string checksum(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return std::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace lowdim::cli
