#include "system/memory.h"

#include <windows.h>

namespace lowdim {

double memory_limit() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
}

}  // namespace lowdim
