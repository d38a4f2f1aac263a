#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace lowdim {

using Json = nlohmann::ordered_json;

// One line of ASCII. Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string to_text(const Json& json);

}  // namespace lowdim
