#pragma once

#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "lowdim/format.h"

namespace lowdim {

// The message is one line that names the cause and quotes the value. It is put together as
//
//   'file': option complaint; try remedy or remedy
//
// so that each front end can spell the options in its own way.
class Error : public std::exception {
 public:
  enum class Code { kBadInput, kBadOption, kTooLarge, kCannotWrite };

  // From an option's name in C++, such as max_size, to the one that the user knows.
  using Spelling = std::string (*)(std::string_view option);

  template <class... Values>
  explicit Error(std::format_string<const Values&...> complaint, const Values&... values)
      : Error(Code::kBadInput, "", complaint.get(), std::make_format_args(values...)) {}

  Code code() const { return code_; }

  // The option at fault and the file that the error is about. Either may be empty.
  const std::string& option() const { return option_; }
  const std::string& file() const { return file_; }

  std::string message(Spelling spell) const;
  const char* what() const noexcept override { return what_.c_str(); }

  Error with_code(Code code) &&;
  Error with_option(std::string_view option) &&;
  Error with_remedies(std::initializer_list<std::string_view> options) &&;

  // Keeps the first file that it is given.
  void concern(std::string_view file);

 protected:
  Error(Code code, std::string_view option, std::string_view complaint, std::format_args values);

 private:
  void compose();

  Code code_;
  std::string file_;
  std::string option_;
  std::string complaint_;
  std::vector<std::string> remedies_;
  std::string what_;
};

// An option that is unknown, out of range or at odds with another. Its name begins the message.
class UsageError : public Error {
 public:
  template <class... Values>
  UsageError(std::string_view option, std::format_string<const Values&...> complaint,
             const Values&... values)
      : Error(Code::kBadOption, option, complaint.get(), std::make_format_args(values...)) {}
};

// Returns work(), and names the file in any error of its input that it throws.
template <class Work>
auto concerning(std::string_view file, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    if (error.code() != Error::Code::kBadOption) error.concern(file);
    throw;
  }
}

}  // namespace lowdim
