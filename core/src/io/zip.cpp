#include "io/zip.h"

#include <unzip.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "io/memory_file.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

constexpr std::size_t kPiece = 1U << 16U;  // minizip counts a call's bytes in 32 bits

MemoryFile& file_of(void* self) { return *static_cast<MemoryFile*>(self); }

zlib_filefunc64_def shared_functions(void* stream) {
  zlib_filefunc64_def table{};
  table.opaque = stream;
  table.zopen64_file = [](void* self, const void* /*name*/, int /*mode*/) { return self; };
  table.zclose_file = table.zerror_file = [](void* /*self*/, void* /*file*/) { return 0; };
  return table;
}

zlib_filefunc64_def functions_of(MemoryFile& file) {
  static_assert(ZLIB_FILEFUNC_SEEK_CUR == SEEK_CUR && ZLIB_FILEFUNC_SEEK_END == SEEK_END);
  zlib_filefunc64_def table = shared_functions(&file);
  table.ztell64_file = [](void* self, void* /*file*/) -> ZPOS64_T {
    return file_of(self).position();
  };
  table.zseek64_file = [](void* self, void* /*file*/, ZPOS64_T offset, int origin) -> long {
    return file_of(self).seek(offset, origin) > file_of(self).content().size() ? -1 : 0;
  };
  table.zread_file = [](void* self, void* /*file*/, void* to, uLong count) -> uLong {
    return file_of(self).read(to, count);
  };
  return table;
}

// Calls visit(zip, name) at each member in turn.
template <class Visit>
void for_each_member(ByteView bytes, const Visit& visit) {
  MemoryFile file(bytes);
  zlib_filefunc64_def functions = functions_of(file);
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen2_64("", &functions), unzClose);
  if (!zip) throw Error("truncated or damaged .npz: its list of contents is missing");
  int status = unzGoToFirstFile(zip.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    std::array<char, 256> name{};
    unzGetCurrentFileInfo64(zip.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr,
                            0);
    visit(zip.get(), std::string_view(name.data()));
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) {
    throw Error("damaged .npz: its list of contents is empty or broken");
  }
}

// Grows with what is really there, whatever size the archive declares.
Bytes read_current_member(unzFile zip, std::string_view name, std::size_t most,
                          std::size_t archive_size) {
  Bytes member;
  if (unz_file_info64 info{};
      unzGetCurrentFileInfo64(zip, &info, nullptr, 0, nullptr, 0, nullptr, 0) == UNZ_OK) {
    member.reserve(std::min<std::uint64_t>({info.uncompressed_size, most, archive_size}) + kPiece);
  }
  int count = unzOpenCurrentFile(zip) == UNZ_OK ? 1 : -1;
  while (count > 0 && member.size() < most) {
    const std::size_t size = member.size();
    member.resize(size + std::min(kPiece, most - size));
    count = unzReadCurrentFile(zip, &member[size], member.size() - size);
    member.resize(size + std::max(count, 0));
  }
  if (unzCloseCurrentFile(zip) != UNZ_OK || count < 0) {
    throw Error("damaged .npz: {:?} cannot be unpacked, or fails its checksum", name);
  }
  return member;
}

}  // namespace

std::optional<Bytes> read_zip_member(ByteView bytes, std::string_view name, std::size_t most) {
  std::optional<Bytes> member;
  for_each_member(bytes, [&](unzFile zip, std::string_view found) {
    if (found != name) return;
    if (member) throw Error("damaged .npz: it has {:?} twice", name);
    member = read_current_member(zip, name, most, bytes.size());
  });
  return member;
}

void MemorySink::write(std::uint64_t position, ByteView more) {
  const std::size_t known = std::min<std::size_t>(more.size(), bytes.size() - position);
  std::ranges::copy(more.first(known), bytes.data() + position);
  bytes.append_range(more.subspan(known));
}

void encode_zip(const ArchiveView& archive, Sink& sink) {
  // minizip goes back only to fill in a member's checksum and size.
  struct Stream {
    Sink& sink;
    std::uint64_t position = 0;
    std::exception_ptr failure{};
  } stream{sink};
  zlib_filefunc64_def functions = shared_functions(&stream);
  functions.ztell64_file = [](void* self, void* /*file*/) -> ZPOS64_T {
    return static_cast<Stream*>(self)->position;
  };
  functions.zseek64_file = [](void* self, void* /*file*/, ZPOS64_T offset, int /*origin*/) -> long {
    static_cast<Stream*>(self)->position = offset;
    return 0;
  };
  functions.zwrite_file = [](void* self, void* /*file*/, const void* from, uLong count) -> uLong {
    Stream& to = *static_cast<Stream*>(self);
    try {
      if (!to.failure) to.sink.write(to.position, {static_cast<const std::uint8_t*>(from), count});
    } catch (...) {
      to.failure = std::current_exception();
    }
    to.position += count;
    return count;
  };
  zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  zip_fileinfo info{};
  info.tmz_date.tm_year = 1980;
  info.tmz_date.tm_mday = 1;
  for (const auto& [name, pieces] : archive) {
    std::uint64_t size = 0;
    for (const ByteView piece : pieces) size += piece.size();
    zipOpenNewFileInZip64(zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, 0, 0,
                          size >= 0xffffffffU ? 1 : 0);
    for (const ByteView piece : pieces) {
      for (std::size_t at = 0; at < piece.size(); at += kPiece) {
        zipWriteInFileInZip(zip, &piece[at], std::min(kPiece, piece.size() - at));
      }
    }
    zipCloseFileInZip(zip);
  }
  const int status = zipClose(zip, nullptr);
  if (stream.failure) std::rethrow_exception(stream.failure);
  if (status != ZIP_OK) throw Error("the archive could not be written");
}

Bytes encode_zip(const ArchiveView& archive) {
  std::size_t size = 512 * archive.size();  // A member's headers are smaller than that.
  for (const auto& [name, pieces] : archive) {
    for (const ByteView piece : pieces) size += piece.size();
  }
  MemorySink sink;
  sink.bytes.reserve(size);
  encode_zip(archive, sink);
  return std::move(sink.bytes);
}

Bytes encode_zip(const Archive& archive) {
  ArchiveView view;
  for (const auto& [name, member] : archive) view[name].emplace_back(member);
  return encode_zip(view);
}

}  // namespace lowdim
