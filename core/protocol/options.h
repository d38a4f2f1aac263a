#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "lowdim/field.h"
#include "protocol/json.h"

// Options by name, with their values as text: how flags, links and JavaScript give them.
namespace lowdim::protocol {

// An option's name as flags and links spell it, as JavaScript does, and as C++ does.
std::string with_hyphens(std::string_view name);
std::string in_camel_case(std::string_view name);
std::string with_underscores(std::string_view name);

// The name may be in any of those spellings.
const Field* find_field(const Fields& fields, std::string_view name);

// A value that is of the wrong form or out of range is a UsageError.
Field::Value parse(const Field& field, std::string_view text);

// Whether a bank's text is the size of a built-in one, and not a file's name.
bool names_builtin_bank(std::string_view text);

using Argument = std::variant<std::string, File, Image, FilterBank>;
using Arguments = std::vector<std::pair<std::string, Argument>>;

// Refuses a name that is not among the fields. Of two with one name, the later holds.
void assign(const Fields& fields, const Arguments& arguments);

template <class Options>
Options parse(const Arguments& arguments) {
  Options options;
  assign(options.fields(), arguments);
  return options;
}

// The fields of a struct at its defaults, which are only for reading.
template <class Options>
const Fields& defaults_of() {
  static Options options;
  static const Fields fields = options.fields();
  return fields;
}

// The options of several structs, as one list.
template <class... Parts>
struct Joined {
  std::tuple<Parts...> parts;

  Fields fields() {
    return std::apply([](Parts&... each) { return (each.fields() + ...); }, parts);
  }
};

}  // namespace lowdim::protocol
