#include "system/signals.h"

#include <atomic>
#include <csignal>
#include <ctime>
#include <initializer_list>

namespace lowdim {
namespace {

std::atomic<int> caught = 0;
std::atomic<std::time_t> caught_at = 0;

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Wrappers such as timeout send one signal twice in a row, which is not impatience.
extern "C" void on_interrupt(int signal) {
  if (int none = 0; caught_at == 0 && caught.compare_exchange_strong(none, signal)) {
    caught_at = std::time(nullptr);
  } else if (caught_at != 0 && std::time(nullptr) - caught_at > 1) {
    die_of(signal);
  }
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
#ifdef SIGHUP
  // Under nohup it is ignored, and stays so. A lost connection also breaks the pipes to it.
  if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
#endif
}

bool interrupted() { return caught != 0; }

void end_if_interrupted() {
  if (interrupted()) die_of(caught);
}

void report_oversized_files_as_errors() {
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

}  // namespace lowdim
