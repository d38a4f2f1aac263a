#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lowdim {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class Range>
ByteView bytes_of(const Range& values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(values[0])};
}

// The content of an image, a bank or a map. Copies share it. The name is for messages and records:
// the content decides the format, except for van Hateren's files, which have no header.
class File {
 public:
  File(Bytes bytes, std::string name = "");

  // Takes no copy. The bytes must last as long as `owner` does, or without one, as the file does.
  File(ByteView bytes, std::string name = "", std::shared_ptr<const void> owner = {});

  const std::string& name() const { return name_; }
  ByteView bytes() const { return bytes_; }

  // As xxh128sum prints it.
  std::string checksum() const;

  // The last scaled-down picture that was read from the file, so that it is decoded only once.
  struct Cache;
  Cache& cache() const { return *cache_; }

 private:
  std::string name_;
  ByteView bytes_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<Cache> cache_;
};

// Takes a file that is too large to be held in memory beside what it is made from.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::uint64_t position, ByteView bytes) = 0;
};

}  // namespace lowdim
