#include "lowdim/jobs/resumable_job.h"

#include <nlohmann/json.hpp>

#include "lowdim/jobs/checkpoint.h"

namespace lowdim {

Bytes ResumableJob::checkpoint() {
  State state;
  exchange_progress(state);
  exchange(state);
  return encode_checkpoint(state, identity());
}

void ResumableJob::resume(ByteView checkpoint) {
  State state = decode_checkpoint(checkpoint, identity());
  exchange_progress(state);
  exchange(state);
  if (steps() >= most_steps()) stop(StopReason::kOutOfSteps);
}

}  // namespace lowdim
