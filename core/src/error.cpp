#include "lowdim/error.h"

#include <utility>

namespace lowdim {

Error::Error(Code code, std::string_view option, std::string_view complaint,
             std::format_args values)
    : code_(code), option_(option), complaint_(vformatted(complaint, values)) {
  compose();
}

std::string Error::message(Spelling spell) const {
  std::string text = file_.empty() ? "" : "'" + file_ + "': ";
  if (!option_.empty()) text += spell(option_) + " ";
  text += complaint_;
  for (const std::string& remedy : remedies_) {
    text += &remedy == &remedies_.front() ? "; try " : &remedy == &remedies_.back() ? " or " : ", ";
    text += spell(remedy);
  }
  return text;
}

Error Error::with_code(Code code) && {
  code_ = code;
  return std::move(*this);
}

Error Error::with_option(std::string_view option) && {
  option_ = option;
  compose();
  return std::move(*this);
}

Error Error::with_remedies(std::initializer_list<std::string_view> options) && {
  remedies_.assign(options.begin(), options.end());
  compose();
  return std::move(*this);
}

void Error::concern(std::string_view file) {
  if (file_.empty()) file_ = file;
  compose();
}

void Error::compose() {
  what_ = message([](std::string_view option) { return std::string(option); });
}

}  // namespace lowdim
