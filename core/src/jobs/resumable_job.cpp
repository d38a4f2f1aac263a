#include "jobs/resumable_job.h"

#include <nlohmann/json.hpp>

#include "jobs/checkpoint.h"

namespace lowdim {

Bytes ResumableJob::checkpoint() {
  State state;
  serialize_progress(state);
  serialize(state);
  return encode_checkpoint(state, identity());
}

void ResumableJob::resume(ByteView checkpoint) {
  State state = decode_checkpoint(checkpoint, identity());
  serialize_progress(state);
  serialize(state);
  if (steps() >= most_steps()) stop(StopReason::kOutOfSteps);
}

}  // namespace lowdim
