#include "lowdim/format.h"

#ifdef __EMSCRIPTEN__
#include <fmt/format.h>

#include <memory>
#include <vector>
#endif

namespace lowdim {

#ifdef __EMSCRIPTEN__
// libc++'s formatter brings its locales and its tables for floats, which add 126 kB to the download
// of each module. fmt reads the same patterns, and has code only for the types that it is given.
std::string vformatted(std::string_view pattern, std::format_args values) {
  std::vector<std::shared_ptr<void>> kept;  // an argument only points to its value
  std::vector<fmt::format_context::format_arg> arguments;
  const auto add = [&]<class Value>(Value value) {
    if constexpr (PlainValue<Value> && sizeof(Value) <= sizeof(double)) {
      const auto copy = std::make_shared<Value>(value);
      kept.push_back(copy);
      arguments.emplace_back(*copy);
    }
  };
  for (std::size_t i = 0; values.get(i); ++i) std::visit_format_arg(add, values.get(i));
  return fmt::vformat(pattern, {arguments.data(), static_cast<int>(arguments.size())});
}
#else
std::string vformatted(std::string_view pattern, std::format_args values) {
  return std::vformat(pattern, values);
}
#endif

}  // namespace lowdim
