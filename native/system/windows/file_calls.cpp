#include "system/file_calls.h"

#include <windows.h>

namespace lowdim {
namespace {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

Handle open_handle(const Path& path, DWORD access) {
  constexpr DWORD kShared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const HANDLE file =
      CreateFileW(path.c_str(), access, kShared, nullptr, OPEN_EXISTING, 0, nullptr);
  return {file == INVALID_HANDLE_VALUE ? nullptr : file, CloseHandle};
}

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

}  // namespace

std::shared_ptr<void> map_file(const Path& path, std::size_t size, std::error_code& error) {
  const Handle file = open_handle(path, GENERIC_READ);
  const Handle mapping(
      file ? CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr) : nullptr,
      CloseHandle);
  void* const start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
  if (start) return {start, UnmapViewOfFile};
  error = last_error();
  return nullptr;
}

void replace_file(const Path& draft, const Path& target, std::error_code& error) {
  if (const Handle file = open_handle(draft, GENERIC_WRITE);
      file && !FlushFileBuffers(file.get())) {
    error = last_error();
    return;
  }
  // Neither file may be open elsewhere, and a virus scanner opens each new one for a moment.
  for (int tries = 40; tries > 0; --tries, Sleep(50)) {
    const bool moved = MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING);
    error = moved ? std::error_code() : last_error();
    if (error.value() != ERROR_ACCESS_DENIED && error.value() != ERROR_SHARING_VIOLATION) return;
  }
}

// A process that waited with the file open would keep it from being replaced, so the lock is a
// mutex. One serves for all files, since each is held only briefly.
HeldFile hold_file(const Path& path) {
  static const HANDLE mutex = CreateMutexW(nullptr, FALSE, L"lowdim-held-file");
  HeldFile held;
  if (mutex && WaitForSingleObject(mutex, INFINITE) != WAIT_FAILED)
    held.lock = {mutex, ReleaseMutex};
  if (std::FILE* const file = _wfopen(path.c_str(), L"a+b")) held.stream = {file, std::fclose};
  return held;
}

}  // namespace lowdim
