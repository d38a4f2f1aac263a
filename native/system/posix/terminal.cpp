#include "system/terminal.h"

#include <unistd.h>

#include <cstdio>

namespace lowdim {

void prepare_terminal() {}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

void report_failure(const std::string& message) { std::fprintf(stderr, "%s\n", message.c_str()); }

}  // namespace lowdim
