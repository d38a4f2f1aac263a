#pragma once

#include <algorithm>
#include <cstdio>

#include "lowdim/file.h"

namespace lowdim {

// Bytes in memory, for libraries that read and seek as in a file.
class MemoryFile {
 public:
  explicit MemoryFile(ByteView content) : content_(content) {}

  ByteView content() const { return content_; }
  std::uint64_t position() const { return position_; }

  // As fseek, and returns the position, which may lie past the end.
  std::uint64_t seek(std::uint64_t offset, int origin) {
    position_ = offset + (origin == SEEK_CUR   ? position_
                          : origin == SEEK_END ? content_.size()
                                               : 0);
    return position_;
  }

  std::size_t read(void* to, std::size_t count) {
    if (position_ >= content_.size()) return 0;
    count = std::min<std::size_t>(count, content_.size() - position_);
    std::copy_n(content_.data() + position_, count, static_cast<std::uint8_t*>(to));
    position_ += count;
    return count;
  }

 private:
  ByteView content_;
  std::uint64_t position_ = 0;
};

}  // namespace lowdim
