#include <doctest/doctest.h>

#include "optimize/descent.h"
#include "optimize/lbfgs.h"
#include "samples.h"

namespace lowdim::test {
namespace {

double rosenbrock(std::span<const float> point, std::span<float> gradient) {
  const double x = point[0];
  const double valley = point[1] - x * x;
  gradient[0] = static_cast<float>(2 * (x - 1) - 400 * x * valley);
  gradient[1] = static_cast<float>(200 * valley);
  return (1 - x) * (1 - x) + 100 * valley * valley;
}

// A bowl with curvatures from 1 to 10, around a centre that is partly outside the box.
struct BoxedBowl {
  static constexpr std::size_t kSize = 5003;
  std::vector<float> centre = normal(kSize, 1);
  std::vector<float> start = std::vector<float>(kSize);
  Box box{Floats(kSize, -0.5F), Floats(kSize, 1)};

  void check(Optimizer& optimizer, int steps) const {
    bool inside = true;
    for (int step = 0; step < steps; ++step) {
      optimizer.step([&](std::span<const float> point, std::span<float> gradient) {
        double value = 0;
        for (std::size_t i = 0; i < kSize; ++i) {
          inside &= point[i] >= -0.5F && point[i] <= 1;
          gradient[i] = static_cast<float>(1 + i % 10) * (point[i] - centre[i]);
          value +=
              0.5 * static_cast<double>(1 + i % 10) * std::pow(double{point[i]} - centre[i], 2);
        }
        return value;
      });
    }
    std::vector<float> nearest = centre;
    for (float& value : nearest) value = std::clamp(value, -0.5F, 1.0F);
    CHECK(inside);
    CHECK(worst_error(optimizer.point(), nearest) < 1e-3);
  }
};

}  // namespace

TEST_CASE("L-BFGS follows Rosenbrock's valley, never uphill, and then knows that it is stuck") {
  Compute compute(1);
  Lbfgs lbfgs(compute, std::vector{-1.2F, 1.0F}, {}, {.memory = 5, .first_step = 0.1});
  double last = INFINITY;
  for (int step = 0; step < 1000 && !lbfgs.stuck(); ++step) {
    lbfgs.step(rosenbrock);
    REQUIRE(lbfgs.value() <= last);
    last = lbfgs.value();
  }
  CHECK(lbfgs.stuck());
  CHECK(worst_error(lbfgs.point(), std::vector{1.0, 1.0}) < 1e-4);
}

TEST_CASE("both optimizers find the lowest point of a box without leaving it") {
  const BoxedBowl bowl;
  for (const Simd& simd : available_simd()) {
    Compute compute(2, simd.name);
    Lbfgs lbfgs(compute, bowl.start, bowl.box, {.memory = 5, .first_step = 0.1});
    bowl.check(lbfgs, 50);
    Descent descent(compute, bowl.start, bowl.box, [](int) { return 0.15; });
    bowl.check(descent, 80);
  }
}

TEST_CASE("with the inverse curvatures as its preconditioner, L-BFGS needs only a few steps") {
  const BoxedBowl bowl;
  const auto precondition = [](std::span<const float> vector, std::span<float> result) {
    for (std::size_t i = 0; i < vector.size(); ++i)
      result[i] = vector[i] / static_cast<float>(1 + i % 10);
  };
  for (const Simd& simd : available_simd()) {
    Compute compute(2, simd.name);
    Lbfgs lbfgs(compute, bowl.start, bowl.box, {5, 0.01, precondition});
    bowl.check(lbfgs, 6);
  }
}

}  // namespace lowdim::test
