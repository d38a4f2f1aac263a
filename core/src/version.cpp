#include "lowdim/version.h"

namespace lowdim {

std::string_view version() { return LOWDIM_VERSION; }

}  // namespace lowdim
