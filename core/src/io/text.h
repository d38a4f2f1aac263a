#pragma once

#include <string>
#include <string_view>

#include "lowdim/format.h"

namespace lowdim {

// The values as text, with a separator between them.
template <class Range>
std::string joined(const Range& values, std::string_view separator = ", ") {
  std::string text;
  for (std::string_view before; const auto& value : values) {
    text += formatted("{}{}", before, value);
    before = separator;
  }
  return text;
}

}  // namespace lowdim
