#pragma once

#include <vector>

#include "compute/compute.h"
#include "learning/objective.h"

// The paper's rule (section 3.2.1): raise λ until the bank reconstructs well enough, and μ until no
// filter is zero or a copy of another.
namespace lowdim {

// The filters that are dead, or that repeat an earlier one's amplitude spectrum.
std::vector<int> redundant_filters(const Compute& compute, const FilterBank& bank);

struct TunedWeights {
  bool reconstruction;
  bool diversity;
};

// The same weights, if they need no change.
ObjectiveWeights tune(ObjectiveWeights weights, TunedWeights tuned, double reconstruction_error,
                      bool any_redundant);

}  // namespace lowdim
