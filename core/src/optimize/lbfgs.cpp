#include "optimize/lbfgs.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace lowdim {
namespace {

constexpr double kSufficientDecrease = 1e-4;  // Armijo's constant
constexpr int kMostRejections = 8;            // by then the step is 10⁻² to 10⁻⁸ of its length

Box or_unbounded(Box box, std::size_t size) {
  if (!box.lower.empty()) return box;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  return {Floats(size, -kInfinity), Floats(size, kInfinity)};
}

}  // namespace

Lbfgs::Lbfgs(Compute& compute, std::span<const float> start, Box box, const Settings& settings)
    : Optimizer(compute, start, or_unbounded(std::move(box), start.size())),
      settings_(settings),
      trial_(current_),
      preconditioned_(settings.precondition ? current_.point.size() : 0),
      pairs_(settings.memory) {
  for (Pair& pair : pairs_) {
    pair.step.resize(current_.point.size());
    pair.change.resize(current_.point.size());
    pair.step_changes.resize(settings.memory);
    pair.change_changes.resize(settings.memory);
  }
}

void Lbfgs::step(const Objective& objective) {
  if (evaluations_++ == 0) {
    value_ = evaluate(objective, current_);
    precondition(current_, trial_.gradient, preconditioned_);
    propose_steepest_descent();
    return;
  }
  const double trial_value = evaluate(objective, trial_);
  if (trial_value <= value_ + kSufficientDecrease * slope_) {
    rejections_ = 0;
    remember_accepted_step();
    std::swap(current_, trial_);
    value_ = trial_value;
    propose();
  } else if (++rejections_ % kMostRejections != 0) {
    backtrack(trial_value);
  } else {
    stuck_ = slots_.empty();
    propose_steepest_descent();
  }
}

// Pinned variables must not push their neighbours.
void Lbfgs::precondition(const Iterate& iterate, Floats& work, Floats& result) {
  if (!settings_.precondition) return;
  copy_free_gradient(compute_, iterate, box_, work);
  settings_.precondition({work.data(), size_}, {result.data(), size_});
}

void Lbfgs::list_vectors() {
  vectors_.clear();
  for (const int slot : slots_) {
    vectors_.push_back(pairs_[slot].step.data());
    vectors_.push_back(pairs_[slot].change.data());
  }
}

void Lbfgs::remember_accepted_step() {
  if (slots_.size() == pairs_.size()) slots_.erase(slots_.begin());
  int newest = 0;
  while (std::ranges::count(slots_, newest) > 0) ++newest;
  slots_.push_back(newest);
  list_vectors();
  precondition(trial_, pairs_[newest].step, pairs_[newest].change);
  measure_secant(compute_, current_, trial_, box_, pairs_[newest].step, pairs_[newest].change,
                 settings_.precondition ? &preconditioned_ : nullptr, vectors_, products_);
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Pair& pair = pairs_[slots_[i]];
    pair.step_gradient = products_.with_gradient[2 * i];
    pair.change_gradient = products_.with_gradient[2 * i + 1];
    pair.step_changes[newest] = products_.with_change[2 * i];
    pair.change_changes[newest] = products_.with_change[2 * i + 1];
    pairs_[newest].change_changes[slots_[i]] = pair.change_changes[newest];
  }
  // Without positive curvature the pair would make the model indefinite.
  const Pair& pair = pairs_[newest];
  if (!(pair.step_changes[newest] > 0 && pair.change_changes[newest] > 0)) slots_.pop_back();
}

// The direction is −H g, with H g = γ M (g − Σ α y) + Σ (α − β) s (Nocedal and Wright,
// algorithm 7.4).
void Lbfgs::propose() {
  if (slots_.empty()) return propose_steepest_descent();
  const int count = static_cast<int>(slots_.size());
  const auto pair = [&](int i) -> const Pair& { return pairs_[slots_[i]]; };
  const auto s_dot_y = [&](int i, int j) { return pair(i).step_changes[slots_[j]]; };
  const auto y_dot_y = [&](int i, int j) { return pair(i).change_changes[slots_[j]]; };
  coefficients_.resize(2 * slots_.size());
  const std::span alpha(coefficients_.data(), count);
  const std::span alpha_less_beta(coefficients_.data() + count, count);
  const double gamma = s_dot_y(count - 1, count - 1) / y_dot_y(count - 1, count - 1);

  for (int i = count - 1; i >= 0; --i) {
    double s_dot_q = pair(i).step_gradient;
    for (int j = i + 1; j < count; ++j) s_dot_q -= alpha[j] * s_dot_y(i, j);
    alpha[i] = s_dot_q / s_dot_y(i, i);
  }
  weights_.clear();
  for (int i = 0; i < count; ++i) {
    double y_dot_r = gamma * pair(i).change_gradient;
    for (int j = 0; j < count; ++j) y_dot_r -= gamma * alpha[j] * y_dot_y(i, j);
    for (int j = 0; j < i; ++j) y_dot_r += alpha_less_beta[j] * s_dot_y(j, i);
    alpha_less_beta[i] = alpha[i] - y_dot_r / s_dot_y(i, i);
    weights_.push_back(static_cast<float>(-alpha_less_beta[i]));
    weights_.push_back(static_cast<float>(gamma * alpha[i]));
  }

  list_vectors();
  vectors_.push_back(uphill().data());
  weights_.push_back(static_cast<float>(-gamma));
  slope_ = combine_step(compute_, current_, box_, vectors_, weights_, trial_.point);
  if (!(slope_ < 0)) propose_steepest_descent();  // clamping turned it uphill
}

void Lbfgs::propose_steepest_descent() {
  slots_.clear();
  const Floats& gradient = uphill();
  const double energy = std::transform_reduce(gradient.begin(), gradient.end(), 0.0, std::plus(),
                                              [](double value) { return value * value; });
  const double rate = settings_.first_step / std::sqrt(energy / static_cast<double>(size_) + 1e-60);
  vectors_ = {gradient.data()};
  weights_ = {static_cast<float>(-rate)};
  slope_ = combine_step(compute_, current_, box_, vectors_, weights_, trial_.point);
  if (!(slope_ < 0)) stuck_ = true;
}

// To the minimum of the parabola through the two values and the slope, within safe limits.
void Lbfgs::backtrack(double trial_value) {
  const double minimum = -slope_ / (2 * (trial_value - value_ - slope_));
  const auto fraction = static_cast<float>(minimum > 0.1 ? std::min(minimum, 0.5) : 0.1);
  for (std::size_t i = 0; i < size_; ++i) {
    trial_.point[i] = current_.point[i] + fraction * (trial_.point[i] - current_.point[i]);
  }
  slope_ *= fraction;
}

void Lbfgs::serialize(State& state) {
  Optimizer::serialize(state);
  state.serialize("trial", trial_.point);
  if (settings_.precondition) state.serialize("preconditioned", preconditioned_);
  state.serialize("slope", slope_);
  state.serialize("rejections", rejections_, 0, std::numeric_limits<int>::max());
  state.serialize("stuck", stuck_);
  int count = static_cast<int>(slots_.size());
  state.serialize("pairs", count, 0, settings_.memory);
  slots_.resize(count);
  for (int i = 0; i < count; ++i) {
    const std::string name = "pair" + std::to_string(i);
    state.serialize(name + "_slot", slots_[i], 0, settings_.memory - 1);
    Pair& pair = pairs_[slots_[i]];
    state.serialize(name + "_step", pair.step);
    state.serialize(name + "_change", pair.change);
    state.serialize(name + "_step_changes", pair.step_changes);
    state.serialize(name + "_change_changes", pair.change_changes);
  }
}

}  // namespace lowdim
