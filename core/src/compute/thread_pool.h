#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace lowdim {

// Runs numbered tasks on the calling thread and its helpers. A step of synthesis is several
// rounds of some fifty microseconds, so helpers spin for a moment before they sleep. Each thread
// begins with the same share of the tasks in every round, which keeps its data in its own cache,
// and then takes from the others' shares.
class ThreadPool {
 public:
  // It goes on with fewer if the system refuses one.
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int threads() const { return static_cast<int>(shares_.size()); }

  // Calls work(task, thread) for each task below `tasks`. It must not throw or call run().
  template <class Work>
  void run(int tasks, const Work& work) {
    run_erased(tasks, &work, [](const void* erased, int task, int thread) {
      (*static_cast<const Work*>(erased))(task, thread);
    });
  }

 private:
  using Call = void (*)(const void* work, int task, int thread);

  // The tasks [first, end) that are left, in one word, so that a late helper from the last round
  // either claims a task of this one or nothing.
  struct alignas(64) Share {
    std::atomic<std::uint64_t> range{0};
    int claim(bool from_end);
  };

  void run_erased(int tasks, const void* work, Call call);
  void take_tasks(int thread);
  void serve(int thread);
  void wake_helpers();
  void end_helpers();

  std::vector<Share> shares_;
  const void* work_ = nullptr;
  Call call_ = nullptr;
  alignas(64) std::atomic<int> unfinished_{0};
  alignas(64) std::atomic<unsigned> round_{0};
  std::atomic<int> sleepers_{0};
  std::atomic<bool> closing_{false};
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::thread> helpers_;
};

}  // namespace lowdim
