#pragma once

#include <span>
#include <vector>

#include "compute/compute.h"

// The optimizers' passes over their long vectors. Each does all that it can in one trip through
// memory. All vectors have one length, a multiple of kMaxLanes.
namespace lowdim {

// Bounds on each variable, or kMaxLanes on all. One on a bound, and pushed outwards, is pinned.
struct Box {
  Floats lower;
  Floats upper;
};

struct Iterate {
  Floats point;
  Floats gradient;
};

// point −= rate · gradient, clamped to the box if there is one.
void descend(Compute& compute, Iterate& iterate, const Box& box, float rate);

// The gradient, with zeros at pinned variables.
void copy_free_gradient(Compute& compute, const Iterate& iterate, const Box& box, Floats& result);

// Stores step = to.point − from.point and change = to.gradient − from.gradient, and returns the
// products of each of `vectors` with the change and with the new gradient. Those two are taken as
// zero at pinned variables. `vectors` may include the step and the change.
//
// With a preconditioner M, `preconditioned` holds M times the old gradient and `change` M times the
// new. They become M times the new gradient, and M times the change.
struct SecantProducts {
  std::vector<double> with_change;
  std::vector<double> with_gradient;
  std::vector<float> of_chunks;
};
void measure_secant(Compute& compute, const Iterate& from, const Iterate& to, const Box& box,
                    Floats& step, Floats& change, Floats* preconditioned,
                    std::span<const float* const> vectors, SecantProducts& products);

// trial = point + Σ weights · vectors, except at pinned variables, and clamped
// to the box. Returns gradient · (trial − point).
double combine_step(Compute& compute, const Iterate& from, const Box& box,
                    std::span<const float* const> vectors, std::span<const float> weights,
                    Floats& trial);

}  // namespace lowdim
