#pragma once

#include "jobs/inputs.h"
#include "jobs/records.h"
#include "lowdim/job.h"
#include "lowdim/machine.h"
#include "optimize/solver.h"

namespace lowdim {

// Each kind of job derives its own, with its solver and what it needs to give a result.
struct Job::State {
  explicit State(const Machine& its_machine) : machine(its_machine) {}
  virtual ~State() = default;

  virtual Solver& solver() = 0;

  Machine machine;
  Notices notices;
  double other_seconds = 0;  // spent outside the solver, but not on reading
};

}  // namespace lowdim
