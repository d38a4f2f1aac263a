#pragma once

#include <string>

namespace lowdim {

// From now on the standard streams reach the terminal that started the program, if one did, and it
// understands UTF-8 and escape sequences.
void prepare_terminal();

bool errors_go_to_terminal();

// A line on standard error, or a message box if the program was started without that stream.
void report_failure(const std::string& message);

}  // namespace lowdim
