#include "system/memory.h"

#include <algorithm>
#include <fstream>
#include <limits>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace lowdim {

double memory_limit() {
  double limit = std::numeric_limits<double>::infinity();
#if __has_include(<sys/resource.h>)
  limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) {
      limit = std::min(limit, static_cast<double>(cap.rlim_cur));
    }
  }
  if (double cap = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> cap) {
    limit = std::min(limit, cap);
  }
#endif
  return limit;
}

}  // namespace lowdim
