#pragma once

#include <utility>

#include "lowdim/optimize/optimizer.h"

namespace lowdim {

// Gradient descent on a schedule, with momentum if the schedule asks for it.
class Descent : public Optimizer {
 public:
  struct Step {
    double rate;
    double momentum = 0;
  };
  using Schedule = std::function<Step(int step)>;

  Descent(Compute& compute, std::span<const float> start, Box box, Schedule schedule)
      : Optimizer(compute, start, std::move(box)), schedule_(std::move(schedule)) {}

  // Moves along the last gradient and then evaluates, so that the value is that of point().
  void step(const Objective& objective) override {
    if (evaluations_ > 0) {
      const auto [rate, momentum] = schedule_(evaluations_ - 1);
      if (momentum != 0) velocity_.resize(current_.point.size());
      heavy_ball_step(compute_, current_, box_, velocity_, static_cast<float>(momentum),
                      static_cast<float>(rate));
    }
    value_ = evaluate(objective, current_);
    ++evaluations_;
  }

  bool evaluated_point() const override { return evaluations_ > 0; }
  bool stuck() const override { return false; }

 private:
  Schedule schedule_;
  Floats velocity_;
  int evaluations_ = 0;
};

}  // namespace lowdim
