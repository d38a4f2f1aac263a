#pragma once

#include <functional>
#include <string_view>

#include "cli/command.h"
#include "jobs/resumable_job.h"

namespace lowdim::cli {

// To its end or to Ctrl-C, showing the progress and the time left on a terminal.
void run_with_progress(Job& job, std::string_view activity);

// The same, with --resume, --checkpoint and --frames. A frame's values run from 0 to 1.
void run_resumable(const Invocation& call, ResumableJob& job, std::string_view activity,
                   const std::function<Image()>& draw_frame);

}  // namespace lowdim::cli
