#include "jobs/checkpoint.h"

#include <zlib.h>

#include <nlohmann/json.hpp>

#include "io/npz_reader.h"
#include "io/zip.h"
#include "lowdim/error.h"
#include "lowdim/version.h"

namespace lowdim {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kSuffix = ".npy";

Json read_meta(const NpzReader& archive) {
  if (!archive.has("meta")) throw Error("not a checkpoint");
  Json meta = archive.meta(kFormatVersion);
  if (!meta["numbers"].is_object() || !meta["settings"].is_object())
    throw Error("not a checkpoint");
  return meta;
}

void check_settings(Json saved, const Json& settings) {
  Json wanted = settings;
  for (const auto& field : saved.items()) wanted.emplace(field.key(), nullptr);
  for (const auto& [key, value] : wanted.items()) {
    if (saved[key] == value) continue;
    if (key == "input") throw Error("the checkpoint is of a run on other input");
    throw Error("the checkpoint has {} {}, and this run has {}", key, to_text(saved[key]),
                to_text(value));
  }
}

}  // namespace

Bytes encode_checkpoint(const State& state, const Json& settings) {
  Archive archive;
  archive["meta.npy"] = encode_npy_text(to_text({{"format_version", kFormatVersion},
                                                 {"program_version", version()},
                                                 {"settings", settings},
                                                 {"numbers", state.numbers}}));
  for (const auto& [name, values] : state.arrays) {
    archive[name + std::string(kSuffix)] = encode_npy({std::ssize(values)}, values);
  }
  return encode_zip(archive);
}

State decode_checkpoint(ByteView bytes, const Json& settings) {
  if (!is_zip(bytes)) throw Error("not a checkpoint");
  const Json meta = read_meta(NpzReader(bytes));
  check_settings(meta["settings"], settings);
  State state;
  state.loading = true;
  try {
    meta["numbers"].get_to(state.numbers);
  } catch (const Json::exception&) {
    throw Error("the checkpoint's 'numbers' are not lists of numbers");
  }
  for (const auto& [name, member] : decode_zip(bytes)) {
    if (name != "meta.npy" && name.ends_with(kSuffix)) {
      state.arrays[name.substr(0, name.size() - kSuffix.size())] = NpyArray(member).numbers();
    }
  }
  return state;
}

std::uint32_t fingerprint(std::span<const float> values, std::uint32_t so_far) {
  const ByteView bytes = bytes_of(values);
  return crc32_z(so_far, bytes.data(), bytes.size());
}

}  // namespace lowdim
