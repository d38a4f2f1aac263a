#pragma once

#include <limits>
#include <vector>

#include "optimize/state.h"

namespace lowdim {

// Remembers a falling value, to tell how much it has fallen of late.
class Plateau {
 public:
  explicit Plateau(int steps) : values_(steps) {}

  // Whether `value` is less than `least_gain` below the one recorded `steps` calls ago.
  bool reached(double value, double least_gain) {
    double& old = values_[count_ % values_.size()];
    const bool flat = count_++ >= std::ssize(values_) && old - value <= least_gain;
    old = value;
    return flat;
  }

  void serialize(State& state) {
    state.serialize("plateau_values", values_);
    state.serialize("plateau_count", count_, 0, std::numeric_limits<int>::max());
  }

 private:
  std::vector<double> values_;
  int count_ = 0;
};

}  // namespace lowdim
