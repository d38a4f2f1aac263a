#pragma once

#include <string>
#include <string_view>

namespace lowdim::app {

// 13,500
std::string with_commas(double count);

// 4.2%, to two digits.
std::string percent(double share);

// 3e-4, or 0.03
std::string short_number(double value);

std::string capitalized(std::string_view text);

}  // namespace lowdim::app
