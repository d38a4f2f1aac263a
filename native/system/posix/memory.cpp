#include "system/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace lowdim {
namespace {

// A container or a cluster's scheduler caps our group, or one above it. Lines are ID:KINDS:PATH.
double control_group_limit() {
  double limit = std::numeric_limits<double>::infinity();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool first_version = line.find(":memory:") != std::string::npos;
    if (!first_version && !line.starts_with("0::")) continue;
    std::filesystem::path folder = first_version ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup";
    for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 1))) {
      folder /= part.relative_path();
      std::ifstream file(folder / (first_version ? "memory.limit_in_bytes" : "memory.max"));
      if (double cap = 0; file >> cap) limit = std::min(limit, cap);
    }
  }
  return limit;
}

}  // namespace

double memory_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) {
      limit = std::min(limit, static_cast<double>(cap.rlim_cur));
    }
  }
  return std::min(limit, control_group_limit());
}

}  // namespace lowdim
