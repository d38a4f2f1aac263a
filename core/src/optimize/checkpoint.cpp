#include "optimize/checkpoint.h"

#include <zlib.h>

#include <nlohmann/json.hpp>

#include "io/npz_reader.h"
#include "io/zip.h"
#include "lowdim/error.h"
#include "lowdim/machine.h"

namespace lowdim {
namespace {

constexpr int kFormatVersion = 2;

Json read_meta(const NpzReader& archive) {
  if (!archive.has("meta")) throw Error("not a checkpoint");
  Json meta = archive.meta(kFormatVersion);
  if (!meta["numbers"].is_object() || !meta["settings"].is_object() ||
      !meta["format_version"].is_number_integer()) {
    throw Error("not a checkpoint");
  }
  return meta;
}

// A run that leaves its stride to the default goes on from format 1's default, which was 4.
bool have_default_strides(const Json& saved, const Json& settings, int format) {
  return format == 1 && saved.value("stride", Json()) == 4 && settings.value("usual_stride", false);
}

void check_settings(Json saved, const Json& settings, int format) {
  Json wanted = settings;
  if (have_default_strides(saved, settings, format)) wanted["stride"] = saved["stride"];
  for (const auto& field : saved.items()) wanted.emplace(field.key(), nullptr);
  for (const auto& [key, value] : wanted.items()) {
    if (saved[key] == value || key == "input" || key == "usual_stride") continue;
    throw Error("the checkpoint has {} {}, and this run has {}", key, to_text(saved[key]),
                to_text(value));
  }
}

}  // namespace

void encode_checkpoint(const State& state, const Json& settings, Sink& sink) {
  const Bytes meta = encode_npy_text(to_text({{"format_version", kFormatVersion},
                                              {"program_version", version()},
                                              {"settings", settings},
                                              {"numbers", state.numbers}}));
  ArchiveView archive{{"meta.npy", {meta}}};
  std::vector<Bytes> headers;
  for (const auto& [name, values] : state.arrays) {
    headers.push_back(npy_header("<f4", {std::ssize(values)}));
    archive[name + ".npy"] = {headers.back(), bytes_of(values)};
  }
  encode_zip(archive, sink);
}

State decode_checkpoint(ByteView bytes, const Json& settings) {
  if (!is_zip(bytes)) throw Error("not a checkpoint");
  const Json meta = read_meta(NpzReader(bytes));
  check_settings(meta["settings"], settings, meta["format_version"].get<int>());
  State state;
  state.loading = true;
  state.format = meta["format_version"].get<int>();
  state.same_input = meta["settings"].value("input", Json()) == settings.value("input", Json());
  try {
    meta["numbers"].get_to(state.numbers);
  } catch (const Json::exception&) {
    throw Error("the checkpoint's 'numbers' are not lists of numbers");
  }
  state.load_array = [bytes](const std::string& name) {
    return NpzReader(bytes).read(
        name, [](const NpyHeader& /*header*/) {},
        [](const NpyArray& array) { return array.numbers(); });
  };
  return state;
}

std::uint32_t fingerprint(std::span<const float> values, std::uint32_t so_far) {
  const ByteView bytes = bytes_of(values);
  return crc32_z(so_far, bytes.data(), bytes.size());
}

}  // namespace lowdim
