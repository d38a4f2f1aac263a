#pragma once

#include <functional>
#include <span>

#include "compute/vector_steps.h"
#include "optimize/state.h"

namespace lowdim {

// Returns the value at `point` and stores its gradient.
using Objective = std::function<double(std::span<const float> point, std::span<float> gradient)>;

// Minimizes an objective, one evaluation at a time.
class Optimizer {
 public:
  virtual ~Optimizer() = default;

  virtual void step(const Objective& objective) = 0;

  // Whether the last evaluation was at point(), so that whatever it left behind describes point().
  virtual bool evaluated_point() const = 0;

  // Whether no step lowers the value any more.
  virtual bool stuck() const = 0;

  virtual void serialize(State& state);

  std::span<const float> point() const { return {current_.point.data(), size_}; }
  double value() const { return value_; }

 protected:
  // An empty box is no bound at all.
  Optimizer(Compute& compute, std::span<const float> start, Box box);

  double evaluate(const Objective& objective, Iterate& iterate) const {
    return objective({iterate.point.data(), size_}, {iterate.gradient.data(), size_});
  }

  Compute& compute_;
  std::size_t size_;
  Box box_;
  Iterate current_;
  double value_ = 0;
  int evaluations_ = 0;
};

}  // namespace lowdim
