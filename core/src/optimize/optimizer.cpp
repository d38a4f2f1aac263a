#include "optimize/optimizer.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace lowdim {

Optimizer::Optimizer(Compute& compute, std::span<const float> start, Box box)
    : compute_(compute), size_(start.size()), box_(std::move(box)) {
  const std::size_t padded = round_up(size_, kMaxLanes);
  current_ = {Floats(padded), Floats(padded)};
  std::ranges::copy(start, current_.point.begin());
  if (box_.lower.empty()) return;
  for (std::size_t i = 0; i < size_; ++i) {
    current_.point[i] = std::clamp(start[i], box_.lower[i], box_.upper[i]);
  }
  // Bounds that are the same everywhere are kept once, which spares a large run a tenth of its
  // memory.
  const auto uniform = [](const Floats& bounds) {
    return std::ranges::adjacent_find(bounds, std::not_equal_to()) == bounds.end();
  };
  if (uniform(box_.lower) && uniform(box_.upper)) {
    box_ = {Floats(kMaxLanes, box_.lower[0]), Floats(kMaxLanes, box_.upper[0])};
  } else {
    box_.lower.resize(padded);
    box_.upper.resize(padded);
  }
}

void Optimizer::serialize(State& state) {
  state.serialize("point", current_.point);
  state.serialize("gradient", current_.gradient);
  state.serialize("value", value_);
  state.serialize("evaluations", evaluations_, 0, std::numeric_limits<int>::max());
}

}  // namespace lowdim
