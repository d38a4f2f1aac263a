#include "compute/compute.h"

#include <algorithm>

#include "lowdim/error.h"

namespace lowdim {
namespace {

int count_cores() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

}  // namespace

Compute::Compute(int threads, std::string_view simd, double memory_limit)
    : simd_(find_simd(simd)),
      memory_limit_(memory_limit),
      pool_(threads > 0 ? threads : count_cores()),
      scratch_(pool_.threads()) {}

void Compute::require_memory(double bytes, std::initializer_list<std::string_view> remedies) const {
  if (bytes > memory_limit_) {
    throw Error("this job needs {:.1f} GB of memory and there are {:.1f}", bytes / 1e9,
                memory_limit_ / 1e9)
        .with_code(Error::Code::kTooLarge)
        .with_remedies(remedies);
  }
}

}  // namespace lowdim
