#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "lowdim/bytes.h"
#include "lowdim/error.h"

namespace lowdim {

using Path = std::filesystem::path;

// An output that cannot be written. The next one is unlikely to fare better.
class WriteError : public Error {
 public:
  WriteError(const Path& path, std::string_view cause)
      : Error("cannot write '{}': {}", path.string(), cause) {}
};

// Returns work(), and puts the file's name before the message of any Error that it throws.
template <class Work>
auto concerning(const Path& path, const Work& work) {
  try {
    return work();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error("'{}': {}", path.string(), error.what());
  }
}

Bytes read_file(const Path& path);

// A file's bytes, of which only those that are looked at are read: a header can be judged at once.
class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  ByteView bytes() const { return bytes_; }

 private:
  std::shared_ptr<const void> owner_;
  ByteView bytes_;
};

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

}  // namespace lowdim
