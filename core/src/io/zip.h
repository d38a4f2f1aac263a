#pragma once

#include <map>
#include <optional>
#include <string>

#include "lowdim/bytes.h"

// A .npz file is a ZIP archive of .npy files.
namespace lowdim {

using Archive = std::map<std::string, Bytes, std::less<>>;

inline bool is_zip(ByteView bytes) {
  return as_text(bytes).starts_with("PK\3\4") || as_text(bytes).starts_with("PK\5\6");
}

Archive decode_zip(ByteView bytes);

// At most the first `most` bytes of one member, which is checksummed if that is all of it.
std::optional<Bytes> read_zip_member(ByteView bytes, std::string_view name, std::size_t most);

// Uncompressed and without dates, so that equal content gives equal bytes.
Bytes encode_zip(const Archive& archive);

}  // namespace lowdim
