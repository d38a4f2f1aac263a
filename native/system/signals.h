#pragma once

namespace lowdim {

// From now on Ctrl-C, a scheduler's SIGTERM and a lost terminal's SIGHUP only ask the program to
// stop. One that comes seconds after the first ends it.
void catch_interrupts();
bool interrupted();

// Dies of the signal that was caught, if any, so that a shell's loop stops too.
void end_if_interrupted();

// A write past `ulimit -f` then fails like one to a full disk, where it would kill the program.
void report_oversized_files_as_errors();

}  // namespace lowdim
