#pragma once

#include <vector>

#include "optimize/optimizer.h"

namespace lowdim {

// Limited-memory BFGS with a backtracking line search, kept in a box by projection.
//
// The two-loop recursion runs on the inner products of the remembered vectors, not on the vectors
// (Chen, Wang and Zhou, "Large-scale L-BFGS using MapReduce", 2014), so a step reads them twice and
// writes almost nothing.
class Lbfgs : public Optimizer {
 public:
  struct Settings {
    int memory;         // pairs of a step and its change of gradient
    double first_step;  // root mean square of the first move, before curvature is known
  };

  Lbfgs(Compute& compute, std::span<const float> start, Box box, const Settings& settings);

  void step(const Objective& objective) override;
  bool evaluated_point() const override { return evaluations_ > 0 && rejections_ == 0; }
  bool stuck() const override { return stuck_; }
  void serialize(State& state) override;

 private:
  struct Pair {
    Floats step;    // s
    Floats change;  // y
    double step_gradient = 0;
    double change_gradient = 0;
    std::vector<double> step_changes;    // s·y of this and each later pair, by slot
    std::vector<double> change_changes;  // y·y of each pair, by slot
  };

  void remember_accepted_step();
  void list_vectors();
  void propose();
  void propose_steepest_descent();
  void backtrack(double trial_value);

  Settings settings_;
  Iterate trial_;
  std::vector<Pair> pairs_;
  std::vector<int> slots_;  // of the remembered pairs, oldest first
  std::vector<const float*> vectors_;
  std::vector<double> coefficients_;
  std::vector<float> weights_;
  SecantProducts products_;
  double slope_ = 0;    // gradient · (trial − point)
  int rejections_ = 0;  // in a row
  bool stuck_ = false;
};

}  // namespace lowdim
