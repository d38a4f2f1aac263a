#pragma once

#include <algorithm>
#include <cstdio>
#include <utility>

#include "lowdim/file.h"

namespace lowdim {

// Bytes in memory, for libraries that read, write and seek as in a file.
class MemoryFile {
 public:
  MemoryFile() = default;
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

  std::size_t write(const void* from, std::size_t count) {
    written_.resize(std::max<std::size_t>(written_.size(), position_ + count));
    std::copy_n(static_cast<const std::uint8_t*>(from), count, written_.data() + position_);
    position_ += count;
    content_ = written_;
    return count;
  }

  void reserve(std::size_t bytes) { written_.reserve(bytes); }

  // What was written.
  Bytes take() { return std::move(written_); }

 private:
  ByteView content_;
  Bytes written_;
  std::uint64_t position_ = 0;
};

}  // namespace lowdim
