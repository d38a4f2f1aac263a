#include "system/file_calls.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace lowdim {

std::shared_ptr<void> map_file(const Path& path, std::size_t size, std::error_code& error) {
  const int file = open(path.c_str(), O_RDONLY);
  void* const start = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) error.assign(errno, std::generic_category());
  if (file >= 0) close(file);
  if (start == MAP_FAILED) return nullptr;
  return {start, [size](void* mapping) { munmap(mapping, size); }};
}

void replace_file(const Path& draft, const Path& target, std::error_code& error) {
  const int file = open(draft.c_str(), O_WRONLY);
  const int cause = fsync(file) == 0 ? 0 : errno;
  close(file);
  // Some file systems cannot flush at all, which is no reason to lose the result.
  if (cause == ENOSPC || cause == EDQUOT || cause == EIO) {
    error.assign(cause, std::generic_category());
  } else {
    std::filesystem::rename(draft, target, error);
  }
}

HeldFile hold_file(const Path& path) {
  while (std::FILE* const opened = std::fopen(path.c_str(), "a+b")) {
    const std::shared_ptr<std::FILE> stream(opened, [](std::FILE* file) { std::fclose(file); });
    const bool locked = flock(fileno(opened), LOCK_EX) == 0;
    // The file may have been replaced while we waited for it.
    struct stat held{};
    struct stat named{};
    if (fstat(fileno(opened), &held) == 0 && stat(path.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino) {
      return {locked ? stream : nullptr, stream};
    }
  }
  return {};
}

}  // namespace lowdim
