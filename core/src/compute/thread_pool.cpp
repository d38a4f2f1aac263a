#include "compute/thread_pool.h"

#include <hwy/cache_control.h>

#include <chrono>
#include <system_error>

namespace lowdim {
namespace {

// Waking a sleeping thread costs about a tenth of this.
constexpr std::chrono::microseconds kSpinTime{500};

template <class Condition>
bool spin_until(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  do {
    for (int spin = 0; spin < 200; ++spin) {
      if (condition()) return true;
      hwy::Pause();
    }
    std::this_thread::yield();  // there may be more threads than free cores
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

std::uint64_t pack(std::uint64_t first, std::uint64_t end) { return first << 32U | end; }

}  // namespace

ThreadPool::ThreadPool(int threads) {
  while (true) {
    shares_ = std::vector<Share>(threads);
    helpers_.reserve(threads);
    try {
      for (int thread = 1; thread < threads; ++thread) {
        helpers_.emplace_back([this, thread] { serve(thread); });
      }
      return;
    } catch (const std::system_error&) {
      // Their stacks may have taken all the memory that there is, so most of them make way.
      threads = 1 + static_cast<int>(helpers_.size()) / 4;
      end_helpers();
    }
  }
}

ThreadPool::~ThreadPool() { end_helpers(); }

void ThreadPool::end_helpers() {
  closing_ = true;
  wake_helpers();
  for (std::thread& helper : helpers_) helper.join();
  helpers_.clear();
  closing_ = false;
  round_ = 0;
}

int ThreadPool::Share::claim(bool from_end) {
  std::uint64_t seen = range.load();
  while (true) {
    const auto first = static_cast<int>(seen >> 32U);
    const auto end = static_cast<int>(seen & 0xffffffffU);
    if (first == end) return -1;
    if (range.compare_exchange_weak(seen, from_end ? pack(first, end - 1) : pack(first + 1, end))) {
      return from_end ? end - 1 : first;
    }
  }
}

void ThreadPool::run_erased(int tasks, const void* work, Call call) {
  if (tasks == 1 || helpers_.empty()) {
    for (int task = 0; task < tasks; ++task) call(work, task, 0);
    return;
  }
  work_ = work;
  call_ = call;
  unfinished_ = tasks;
  const auto first_task = [&](std::int64_t thread) { return thread * tasks / threads(); };
  for (int thread = 0; thread < threads(); ++thread) {
    shares_[thread].range = pack(first_task(thread), first_task(thread + 1));
  }
  wake_helpers();
  take_tasks(0);
  while (!spin_until([this] { return unfinished_ == 0; })) {
  }
}

void ThreadPool::take_tasks(int thread) {
  int finished = 0;
  for (int offset = 0; offset < threads(); ++offset) {
    Share& share = shares_[(thread + offset) % threads()];
    for (int task = 0; (task = share.claim(offset > 0)) >= 0; ++finished) {
      call_(work_, task, thread);
    }
  }
  if (finished > 0) unfinished_ -= finished;
}

void ThreadPool::wake_helpers() {
  ++round_;
  if (sleepers_ > 0) {
    const std::lock_guard lock(mutex_);
    wake_.notify_all();
  }
}

void ThreadPool::serve(int thread) {
  for (unsigned served = 0; !closing_;) {
    const auto new_round = [&] { return round_ != served || closing_; };
    if (!spin_until(new_round)) {
      std::unique_lock lock(mutex_);
      ++sleepers_;
      wake_.wait(lock, new_round);
      --sleepers_;
    }
    served = round_;
    take_tasks(thread);
  }
}

}  // namespace lowdim
