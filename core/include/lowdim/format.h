#pragma once

#include <format>
#include <string>
#include <string_view>
#include <type_traits>

namespace lowdim {

template <class Value>
concept PlainValue = std::is_arithmetic_v<Value> || std::is_convertible_v<Value, std::string_view>;

std::string vformatted(std::string_view pattern, std::format_args values);

// std::format, with its machinery compiled once. Called directly, it adds four seconds to the
// compilation of each file that uses it.
template <PlainValue... Values>
std::string formatted(std::format_string<const Values&...> pattern, const Values&... values) {
  return vformatted(pattern.get(), std::make_format_args(values...));
}

}  // namespace lowdim
