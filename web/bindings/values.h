#pragma once

#include <emscripten/val.h>

#include "protocol/json.h"

// Messages as plain JavaScript values, with typed arrays for the binary ones. Both ways copy.
namespace lowdim::web {

emscripten::val to_value(const Json& json);

// Refuses a value that is nested deeper than any message, as one that holds itself is.
Json from_value(const emscripten::val& value, int depth = 0);

}  // namespace lowdim::web
