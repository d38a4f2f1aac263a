#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace lowdim {

// Bad input. The message is one line that names the cause and quotes the value.
class Error : public std::runtime_error {
 public:
  template <class... Values>
  explicit Error(std::format_string<Values...> message, Values&&... values)
      : std::runtime_error(std::format(message, std::forward<Values>(values)...)) {}
};

// An option that is unknown, out of range or at odds with another.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace lowdim
