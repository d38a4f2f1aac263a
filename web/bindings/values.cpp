#include "bindings/values.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "lowdim/error.h"
#include "protocol/message.h"

namespace lowdim::web {
namespace {

using emscripten::typed_memory_view;
using emscripten::val;

constexpr int kDeepest = 16;

Json from_typed_array(const val& array) {
  const auto length = array["byteLength"].as<std::size_t>();
  Bytes bytes(length);
  val(typed_memory_view(length, bytes.data()))
      .call<void>("set",
                  val::global("Uint8Array").new_(array["buffer"], array["byteOffset"], length));
  const bool floats = array["constructor"]["name"].as<std::string>() == "Float32Array";
  return Json::binary(std::move(bytes), floats ? protocol::kFloatSubtype : 0);
}

}  // namespace

val to_value(const Json& json) {
  if (json.is_boolean()) return val(json.get<bool>());
  if (json.is_number()) return val(json.get<double>());
  if (json.is_string()) return val(json.get_ref<const std::string&>());
  if (json.is_binary()) {
    const Json::binary_t& bytes = json.get_binary();
    const val copy = val::global("Uint8Array").new_(typed_memory_view(bytes.size(), bytes.data()));
    const bool floats = bytes.subtype() == protocol::kFloatSubtype;
    return floats ? val::global("Float32Array").new_(copy["buffer"]) : copy;
  }
  if (json.is_null()) return val::null();
  val result = json.is_array() ? val::array() : val::object();
  for (const auto& item : json.items()) result.set(item.key(), to_value(item.value()));
  return result;
}

Json from_value(const val& value, int depth) {
  if (depth > kDeepest) throw Error("an input holds itself, or is nested over {} deep", kDeepest);
  if (value.isTrue() || value.isFalse()) return value.isTrue();
  if (value.isString()) return value.as<std::string>();
  if (value.isNumber()) {
    const auto number = value.as<double>();
    // JSON would write NaN as null, which means a default. As text, it is refused by name.
    if (!std::isfinite(number)) return val::global("String")(value).as<std::string>();
    const bool whole = number == std::trunc(number) && std::abs(number) < 0x1p53;
    return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
  }
  if (value.isNull() || value.isUndefined()) return nullptr;
  if (val::global("ArrayBuffer").call<bool>("isView", value)) return from_typed_array(value);
  Json result = value.isArray() ? Json::array() : Json::object();
  for (const val& entry : val::global("Object").call<val>("entries", value)) {
    if (result.is_array()) {
      result.push_back(from_value(entry[1], depth + 1));
    } else if (!entry[1].isUndefined()) {
      result[entry[0].as<std::string>()] = from_value(entry[1], depth + 1);
    }
  }
  return result;
}

}  // namespace lowdim::web
