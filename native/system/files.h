#pragma once

#include <filesystem>
#include <span>

#include "lowdim/bytes.h"
#include "lowdim/error.h"

namespace lowdim {

using Path = std::filesystem::path;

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

// Refuses, before any work is done, an output that is one of the inputs or cannot be written.
void check_output(const Path& path, std::span<const Path> inputs);

// Whole or not at all: whatever was there stays until the new file is complete.
void write_file(const Path& path, ByteView bytes);

}  // namespace lowdim
