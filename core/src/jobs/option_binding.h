#pragma once

#include <type_traits>

#include "jobs/options.h"

namespace lowdim {

template <class T>
T held_type(T);
template <class T>
T held_type(std::optional<T>);

// Ties an option to its member of Options, whose type gives its kind. An enum is held as an int.
template <auto kMember>
constexpr Option bind(Option option) {
  using Held = decltype(held_type(Options().*kMember));
  using Stored = std::conditional_t<std::is_enum_v<Held>, int, Held>;
  option.kind = std::is_enum_v<Held>           ? Option::Kind::kChoice
                : std::is_same_v<Held, bool>   ? Option::Kind::kSwitch
                : std::is_same_v<Held, int>    ? Option::Kind::kInteger
                : std::is_same_v<Held, double> ? Option::Kind::kNumber
                                               : Option::Kind::kText;
  option.read = [](const Options& options) {
    const std::optional<Held> held = options.*kMember;
    return held ? OptionValue(static_cast<Stored>(*held)) : OptionValue();
  };
  option.write = [](Options& options, const OptionValue& value) {
    options.*kMember = {};
    if (const auto* held = std::get_if<Stored>(&value)) options.*kMember = static_cast<Held>(*held);
  };
  return option;
}

}  // namespace lowdim
