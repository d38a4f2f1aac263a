#include "system/terminal.h"

#include <windows.h>

#include <cstdio>
#include <cstdlib>

// Windows' shells leave *.png to the program. This asks the C library to expand it.
extern "C" {
int _dowildcard = -1;
}

namespace lowdim {

void prepare_terminal() {
  // A program with a window starts with only those streams that were redirected.
  const bool has_output = GetStdHandle(STD_OUTPUT_HANDLE) != nullptr;
  const bool has_errors = GetStdHandle(STD_ERROR_HANDLE) != nullptr;
  if (!has_errors && AttachConsole(ATTACH_PARENT_PROCESS)) {
    if (!has_output) std::freopen("CONOUT$", "w", stdout);
    std::freopen("CONOUT$", "w", stderr);
  }
  static const UINT code_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) {
    std::atexit([] {
      std::fflush(nullptr);
      SetConsoleOutputCP(code_page);
    });
  }
  if (DWORD mode = 0; GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode)) {
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

bool errors_go_to_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void report_failure(const std::string& message) {
  if (GetStdHandle(STD_ERROR_HANDLE)) {
    std::fprintf(stderr, "%s\n", message.c_str());
  } else {
    MessageBoxA(nullptr, message.c_str(), "lowdim", MB_ICONERROR);
  }
}

}  // namespace lowdim
