#pragma once

#include <string_view>

#include "lowdim/jobs/job.h"

namespace lowdim::cli {

// One line on standard error. Control characters, which a file's name may hold, are escaped.
void tell(std::string_view message);

void print_report(const Json& report, bool as_json);

// Shows the progress and the time left, if standard error is a terminal.
void run_with_progress(Job& job, std::string_view activity);

}  // namespace lowdim::cli
