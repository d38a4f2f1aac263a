#include "io/json.h"

#include <nlohmann/json.hpp>

namespace lowdim {

std::string to_text(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace lowdim
