#pragma once

#include <vector>

namespace lowdim {

// Remembers a falling value, to tell how much it has fallen of late.
class Plateau {
 public:
  explicit Plateau(int steps) : values_(steps) {}

  // Whether `value` is less than `least_gain` below the one recorded `steps` calls ago.
  bool reached(double value, double least_gain) {
    double& old = values_[count_ % values_.size()];
    const bool flat = count_++ >= values_.size() && old - value <= least_gain;
    old = value;
    return flat;
  }

 private:
  std::vector<double> values_;
  std::size_t count_ = 0;
};

}  // namespace lowdim
