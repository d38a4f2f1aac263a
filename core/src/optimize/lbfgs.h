#pragma once

#include <vector>

#include "optimize/optimizer.h"

namespace lowdim {

// Limited-memory BFGS with a backtracking line search, kept in a box by projection.
//
// The two-loop recursion runs on the inner products of the remembered vectors, not on the vectors
// (Chen, Wang and Zhou, "Large-scale L-BFGS using MapReduce", 2014), so a step reads them twice and
// writes almost nothing. With a preconditioner M, the first guess at the inverse Hessian is γM, and
// the pairs keep M y in place of y.
class Lbfgs : public Optimizer {
 public:
  // Stores M times a vector. M is symmetric and positive definite.
  using Preconditioner =
      std::function<void(std::span<const float> vector, std::span<float> result)>;

  struct Settings {
    int memory;         // pairs of a step and its change of gradient
    double first_step;  // root mean square of the first move, before curvature is known
    Preconditioner precondition{};
  };

  Lbfgs(Compute& compute, std::span<const float> start, Box box, const Settings& settings);

  void step(const Objective& objective) override;
  bool evaluated_point() const override { return evaluations_ > 0 && rejections_ == 0; }
  bool stuck() const override { return stuck_; }
  void serialize(State& state) override;

 private:
  struct Pair {
    Floats step;    // s
    Floats change;  // M y
    double step_gradient = 0;
    double change_gradient = 0;
    std::vector<double> step_changes;    // s·y of this and each later pair, by slot
    std::vector<double> change_changes;  // y·M y of each pair, by slot
  };

  const Floats& uphill() const {
    return settings_.precondition ? preconditioned_ : current_.gradient;
  }
  void precondition(const Iterate& iterate, Floats& work, Floats& result);
  void remember_accepted_step();
  void list_vectors();
  void propose();
  void propose_steepest_descent();
  void backtrack(double trial_value);

  Settings settings_;
  Iterate trial_;
  Floats preconditioned_;  // M times the gradient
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
