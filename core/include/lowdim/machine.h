#pragma once

#include <limits>
#include <memory>
#include <string>
#include <string_view>

namespace lowdim {

class Compute;
class Fields;

std::string_view version();

struct MachineOptions {
  int threads = 0;            // one for each core
  std::string simd = "best";  // or an instruction set, such as "avx2"

  // In bytes. A job that would need more is refused before it starts.
  double memory_limit = std::numeric_limits<double>::infinity();

  Fields fields();
};

// The threads, instruction set and memory that work runs on. Copies share them, and so serve one
// caller at a time. One instruction set gives the same bits on any number of threads.
class Machine {
 public:
  Machine() : Machine(MachineOptions()) {}
  explicit Machine(MachineOptions options);
  Machine(const Machine&) = default;
  Machine& operator=(const Machine&) = default;

  // These may be fewer than were asked for, if the system refused some.
  int threads() const;
  std::string_view simd() const;

  Compute& compute() const { return *compute_; }

 private:
  std::shared_ptr<Compute> compute_;
};

}  // namespace lowdim
