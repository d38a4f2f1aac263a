#pragma once

#include <cstddef>
#include <limits>
#include <numeric>
#include <string_view>
#include <vector>

#include "compute/floats.h"
#include "compute/simd.h"
#include "compute/thread_pool.h"

namespace lowdim {

// The machine that work runs on: its threads, instruction set and memory. One caller at a time.
class Compute {
 public:
  // Zero threads means one for each core.
  explicit Compute(int threads = 0, std::string_view simd = "best",
                   double memory_limit = std::numeric_limits<double>::max());

  int threads() const { return pool_.threads(); }
  const Simd& simd() const { return simd_; }
  int lanes() const { return simd_.lanes; }

  double memory_limit() const { return memory_limit_; }

  // Refuses work of this size if it would not fit. `remedies` are the options that lower it.
  void require_memory(double bytes, std::initializer_list<std::string_view> remedies) const;

  // Calls work(task, scratch) for each task, in parallel. Scratch is aligned, and holds whatever
  // was left in it: all kernels share it, so that it stays in the cache.
  template <class Work>
  void for_each(int tasks, std::size_t scratch_floats, const Work& work) {
    for (Floats& scratch : scratch_) {
      if (scratch.size() < scratch_floats) scratch.resize(scratch_floats);
    }
    pool_.run(tasks, [&](int task, int thread) { work(task, scratch_[thread].data()); });
  }

  // Adds up work(task, scratch) in the order of the tasks, whichever thread ran them.
  template <class Work>
  double sum(int tasks, std::size_t scratch_floats, const Work& work) {
    partial_sums_.resize(tasks);
    for_each(tasks, scratch_floats,
             [&](int task, float* scratch) { partial_sums_[task] = work(task, scratch); });
    return std::accumulate(partial_sums_.begin(), partial_sums_.end(), 0.0);
  }

 private:
  Simd simd_;
  double memory_limit_;
  ThreadPool pool_;
  std::vector<Floats> scratch_;
  std::vector<double> partial_sums_;
};

}  // namespace lowdim
