#include "lowdim/format.h"

#ifdef __EMSCRIPTEN__
#include <fmt/args.h>
#endif

namespace lowdim {

#ifdef __EMSCRIPTEN__
// libc++'s formatter brings its locales and its tables for floats, which add 126 kB to the download
// of each module. fmt reads the same patterns, in 24 kB.
std::string vformatted(std::string_view pattern, std::format_args values) {
  fmt::dynamic_format_arg_store<fmt::format_context> store;
  const auto add = [&store]<class Value>(Value value) {
    if constexpr (PlainValue<Value>) store.push_back(value);
  };
  for (std::size_t i = 0; values.get(i); ++i) std::visit_format_arg(add, values.get(i));
  return fmt::vformat(pattern, store);
}
#else
std::string vformatted(std::string_view pattern, std::format_args values) {
  return std::vformat(pattern, values);
}
#endif

}  // namespace lowdim
