#pragma once

#include <utility>

#include "lowdim/optimize/optimizer.h"

namespace lowdim {

// Gradient descent on a schedule, with momentum if the schedule's first step has any.
class Descent : public Optimizer {
 public:
  struct Step {
    double rate;
    double momentum = 0;
  };
  using Schedule = std::function<Step(int step)>;

  Descent(Compute& compute, std::span<const float> start, Box box, Schedule schedule)
      : Optimizer(compute, start, std::move(box)), schedule_(std::move(schedule)) {
    if (schedule_(0).momentum != 0) velocity_.resize(current_.point.size());
  }

  // Moves along the last gradient and then evaluates, so that the value is that of point().
  void step(const Objective& objective) override {
    if (evaluations_ > 0) {
      const auto [rate, momentum] = schedule_(evaluations_ - 1);
      heavy_ball_step(compute_, current_, box_, velocity_, static_cast<float>(momentum),
                      static_cast<float>(rate));
    }
    value_ = evaluate(objective, current_);
    ++evaluations_;
  }

  bool evaluated_point() const override { return evaluations_ > 0; }
  bool stuck() const override { return false; }

  void exchange(State& state) override {
    Optimizer::exchange(state);
    if (!velocity_.empty()) state.exchange("velocity", velocity_);
  }

 private:
  Schedule schedule_;
  Floats velocity_;
};

}  // namespace lowdim
