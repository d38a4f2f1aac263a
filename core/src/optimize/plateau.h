#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "optimize/state.h"

namespace lowdim {

// Remembers a falling value, to tell how much it has fallen of late.
class Plateau {
 public:
  explicit Plateau(int steps) : values_(steps) {}

  // Records `value`, and returns how far it is below that of `steps` calls ago: at first,
  // infinitely.
  double fall(double value) {
    const double old = std::exchange(values_[count_ % values_.size()], value);
    return count_++ >= std::ssize(values_) ? old - value : std::numeric_limits<double>::infinity();
  }

  bool reached(double value, double least_gain) { return fall(value) <= least_gain; }

  void serialize(State& state) {
    state.serialize("plateau_values", values_);
    state.serialize("plateau_count", count_, 0, std::numeric_limits<int>::max());
  }

 private:
  std::vector<double> values_;
  int count_ = 0;
};

}  // namespace lowdim
