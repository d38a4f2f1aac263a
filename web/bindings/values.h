#pragma once

#include <emscripten/val.h>

#include "io/json.h"

// Messages as plain JavaScript values, with typed arrays for the binary ones. Both ways copy.
namespace lowdim::web {

emscripten::val to_value(const Json& json);
Json from_value(const emscripten::val& value);

}  // namespace lowdim::web
