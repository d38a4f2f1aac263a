#pragma once

#include <map>
#include <optional>
#include <string>

#include "lowdim/file.h"

// A .npz file is a ZIP archive of .npy files.
namespace lowdim {

using Archive = std::map<std::string, Bytes, std::less<>>;

inline bool is_zip(ByteView bytes) {
  return as_text(bytes).starts_with("PK\3\4") || as_text(bytes).starts_with("PK\5\6");
}

// At most the first `most` bytes of one member, which is checksummed if that is all of it.
std::optional<Bytes> read_zip_member(ByteView bytes, std::string_view name, std::size_t most);

// Uncompressed and without dates, so that equal content gives equal bytes.
Bytes encode_zip(const Archive& archive);

// The same, of members that are given in pieces and are never held whole.
using ArchiveView = std::map<std::string, std::vector<ByteView>>;
void encode_zip(const ArchiveView& archive, Sink& sink);
Bytes encode_zip(const ArchiveView& archive);

struct MemorySink : Sink {
  Bytes bytes;
  void write(std::uint64_t position, ByteView more) override;
};

}  // namespace lowdim
