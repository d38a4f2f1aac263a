#include "lowdim/format.h"

namespace lowdim {

std::string vformatted(std::string_view pattern, std::format_args values) {
  return std::vformat(pattern, values);
}

}  // namespace lowdim
