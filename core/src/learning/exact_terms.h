#pragma once

#include "learning/ensemble.h"
#include "learning/objective.h"

namespace lowdim {

// The three terms from their definitions, over every pixel of the ensemble. Learning descends on
// estimates; this is what it reports.
ObjectiveTerms exact_terms(Compute& compute, const Ensemble& ensemble, const FilterBank& bank);

}  // namespace lowdim
