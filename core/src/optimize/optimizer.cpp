#include "optimize/optimizer.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace lowdim {

Optimizer::Optimizer(Compute& compute, std::span<const float> start, Box box)
    : compute_(compute), size_(start.size()), box_(std::move(box)) {
  const std::size_t padded = round_up(size_, kMaxLanes);
  current_ = {Floats(padded), Floats(padded)};
  std::ranges::copy(start, current_.point.begin());
  if (box_.lower.empty()) return;
  box_.lower.resize(padded);
  box_.upper.resize(padded);
  for (std::size_t i = 0; i < size_; ++i) {
    current_.point[i] = std::clamp(start[i], box_.lower[i], box_.upper[i]);
  }
}

void Optimizer::serialize(State& state) {
  state.serialize("point", current_.point);
  state.serialize("gradient", current_.gradient);
  state.serialize("value", value_);
  state.serialize("evaluations", evaluations_, 0, std::numeric_limits<int>::max());
}

}  // namespace lowdim
