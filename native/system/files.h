#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "lowdim/error.h"
#include "lowdim/file.h"

namespace lowdim {

using Path = std::filesystem::path;

// An output that cannot be written. The next one is unlikely to fare better.
class WriteError : public Error {
 public:
  WriteError(const Path& path, std::string_view cause)
      : Error(Error("cannot write '{}': {}", path.string(), cause).with_code(Code::kCannotWrite)) {}
};

// Only the bytes that are looked at are read, so a header can be judged at once.
File open_file(const Path& path);

// In lower case, with its dot, or empty.
std::string extension_of(const Path& path);

// Absolute, with links followed as far as they lead.
Path real_path(const Path& path);

bool is_there(const Path& path);

// Whether two names mean one file, which need not exist yet.
bool same_file(const Path& one, const Path& other);

// In order of name.
std::vector<Path> list_folder(const Path& folder);
bool is_folder(const Path& path);
void make_folder(const Path& folder);

// Refuses, before any work is done, an output that is one of the inputs or cannot be written.
void check_output(const Path& path, std::span<const Path> inputs);

// Whole or not at all: whatever was there stays until the new file is complete.
void write_file(const Path& path, ByteView bytes);
void write_file(const Path& path, const std::function<void(Sink&)>& write);

}  // namespace lowdim
