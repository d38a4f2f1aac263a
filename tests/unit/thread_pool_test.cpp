#include "compute/thread_pool.h"

#include <doctest/doctest.h>

#include <algorithm>

namespace lowdim::test {

TEST_CASE("each task runs exactly once, round after round") {
  for (const int threads : {1, 2, 5}) {
    ThreadPool pool(threads);
    for (int round = 0; round < 300; ++round) {
      std::vector<int> runs(round % 23);
      pool.run(static_cast<int>(runs.size()),
               [&](int task, int thread) { runs[task] += thread < threads ? 1 : 100; });
      REQUIRE(std::ranges::count(runs, 1) == std::ssize(runs));
    }
  }
}

}  // namespace lowdim::test
