#include "io/npz_reader.h"

#include <nlohmann/json.hpp>

#include "io/zip.h"
#include "lowdim/format.h"
#include "lowdim/machine.h"

namespace lowdim {
namespace {

// Copying JSON recurses, so its depth must be bounded.
Json parse_object(const NpyArray& array) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    if (depth > 32) throw Error("its JSON is nested more than 32 deep");
    return true;
  };
  Json object = Json::parse(array.text(), shallow, false);
  if (!object.is_object()) throw Error("the text is not a JSON object");
  return object;
}

}  // namespace

Json NpzReader::meta(int newest) const {
  Json meta = read("meta", check_small, parse_object);
  const Json format = meta.value("format_version", Json(newest));
  if (!format.is_number() || format > newest) {
    throw Error("the file has format version {}, and lowdim {} reads up to {}", to_text(format),
                version(), newest);
  }
  return meta;
}

void NpzReader::check_small(const NpyHeader& header) {
  if (header.data_bytes() > 2e7) throw Error("{:.0f} bytes are too many", header.data_bytes());
}

std::optional<Bytes> NpzReader::unpack(std::string_view name, std::size_t most) const {
  return read_zip_member(bytes_, formatted("{}.npy", name), most);
}

}  // namespace lowdim
