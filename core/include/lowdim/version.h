#pragma once

#include <string_view>

namespace lowdim {

std::string_view version();

}  // namespace lowdim
