#pragma once

#include <cstdio>
#include <memory>
#include <system_error>

#include "system/files.h"

// What std::filesystem cannot do with a file. Each system has its own in posix/ or windows/.
namespace lowdim {

// The first `size` bytes, for reading, or null.
std::shared_ptr<void> map_file(const Path& path, std::size_t size, std::error_code& error);

// Gives `draft` the name `target` once its bytes are on the disk, so that a crash cannot leave an
// empty file.
void replace_file(const Path& draft, const Path& target, std::error_code& error);

struct HeldFile {
  std::shared_ptr<void> lock;         // null where the file system has no locks
  std::shared_ptr<std::FILE> stream;  // null, with errno set, if it cannot be opened
};

// Opens a file for reading and appending, once no other process holds it.
HeldFile hold_file(const Path& path);

}  // namespace lowdim
