#pragma once

#include "cli/command.h"

// Runs a command that is written for one input on many, and with many seeds, into a folder.
namespace lowdim::cli {

// From such as "0-199" or "1,5,10-12".
std::vector<int> parse_seeds(std::string_view text);
std::string parse_format(std::string_view text);

// Whether it has many inputs, --seeds or --format, or a folder as its input or output.
bool is_batch(const Invocation& call);

// Makes what is missing or stale, records each result, and goes on after a bad input. The report
// counts what was `made`, what was `up_to_date` and what `failed`.
Json run_batch(const Invocation& call, Compute& compute);

}  // namespace lowdim::cli
