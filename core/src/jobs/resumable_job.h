#pragma once

#include "jobs/job.h"
#include "lowdim/bytes.h"
#include "optimize/state.h"

namespace lowdim {

// A job that can be saved between any two steps, and then goes on to the very same bits.
class ResumableJob : public Job {
 public:
  Bytes checkpoint();

  // On a job that has just been made, with the input and the options of the saved one. Only the
  // steps, the tolerance and the threads may differ. After an error the job is of no use.
  void resume(ByteView checkpoint);

 private:
  // What a run must share with this one to continue it.
  virtual Json identity() const = 0;
  virtual void serialize(State& state) = 0;
};

}  // namespace lowdim
