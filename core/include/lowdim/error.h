#pragma once

#include <stdexcept>

#include "lowdim/format.h"

namespace lowdim {

// Bad input. The message is one line that names the cause and quotes the value.
class Error : public std::runtime_error {
 public:
  template <class... Values>
  explicit Error(std::format_string<const Values&...> message, const Values&... values)
      : std::runtime_error(formatted(message, values...)) {}
};

// An option that is unknown, out of range or at odds with another.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace lowdim
