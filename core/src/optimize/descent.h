#pragma once

#include <utility>

#include "optimize/optimizer.h"

namespace lowdim {

// Gradient descent, at a rate that depends only on the step.
class Descent : public Optimizer {
 public:
  using Schedule = std::function<double(int step)>;

  Descent(Compute& compute, std::span<const float> start, Box box, Schedule schedule)
      : Optimizer(compute, start, std::move(box)), schedule_(std::move(schedule)) {}

  // Moves along the last gradient and then evaluates, so that the value is that of point().
  void step(const Objective& objective) override {
    if (evaluations_ > 0) {
      descend(compute_, current_, box_, static_cast<float>(schedule_(evaluations_ - 1)));
    }
    value_ = evaluate(objective, current_);
    ++evaluations_;
  }

  bool evaluated_point() const override { return evaluations_ > 0; }
  bool stuck() const override { return false; }

 private:
  Schedule schedule_;
};

}  // namespace lowdim
