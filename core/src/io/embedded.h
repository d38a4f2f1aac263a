#pragma once

#include <string_view>

#include "lowdim/error.h"
#include "lowdim/file.h"

namespace lowdim {

// A file compiled into the program by cmake/Embed.cmake.
struct EmbeddedFile {
  std::string_view name;
  ByteView bytes;
};

inline ByteView find_embedded(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.bytes;
  }
  throw Error("'{}' is not built in", name);
}

}  // namespace lowdim
