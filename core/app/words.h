#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowdim::app {

// 13,500
std::string with_commas(double count);

// 4.2%, to two digits.
std::string percent(double share);

// 3e-4, or 0.03
std::string short_number(double value);

// 'a.png', 'b.png' and 'c.png'
std::string quoted_list(const std::vector<std::string>& names);

std::string capitalized(std::string_view text);

}  // namespace lowdim::app
