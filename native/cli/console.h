#pragma once

#include <string>
#include <string_view>

#include "lowdim/error.h"
#include "protocol/json.h"

namespace lowdim::cli {

// With options spelled as flags.
std::string message_of(const Error& error);

// One line on standard error. Control characters, which a file's name may hold, are escaped.
void tell(std::string_view message);

// The same, unless it has been told already, as of an input for each of its seeds.
void tell_once(const std::string& message);

void print_report(const Json& report, bool as_json);

// A line that the next one replaces, shown only if standard error is a terminal. Empty clears it.
void show_status(std::string_view text);

// Goes before each status: where we are in a batch.
void set_status_prefix(std::string prefix);

}  // namespace lowdim::cli
