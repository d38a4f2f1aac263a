#include "lowdim/image/zip.h"

#include <unzip.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <memory>

#include "lowdim/error.h"

namespace lowdim {
namespace {

constexpr std::size_t kPiece = 1U << 20U;  // minizip counts a call's bytes in 32 bits

// A file in memory, behind minizip's table of file functions.
struct MemoryFile {
  ByteView content;
  Bytes written;
  std::size_t position = 0;

  zlib_filefunc64_def functions() {
    zlib_filefunc64_def table{};
    table.opaque = this;
    table.zopen64_file = [](void* self, const void* /*name*/, int /*mode*/) { return self; };
    table.zclose_file = table.zerror_file = [](void* /*self*/, void* /*file*/) { return 0; };
    table.ztell64_file = [](void* self, void* /*file*/) -> ZPOS64_T { return of(self).position; };
    table.zseek64_file = seek;
    table.zread_file = read;
    table.zwrite_file = write;
    return table;
  }

  static MemoryFile& of(void* self) { return *static_cast<MemoryFile*>(self); }

  static long seek(void* self, void* /*file*/, ZPOS64_T offset, int origin) {
    MemoryFile& file = of(self);
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += file.position;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += file.content.size();
    if (offset > file.content.size()) return -1;
    file.position = offset;
    return 0;
  }

  static uLong read(void* self, void* /*file*/, void* to, uLong count) {
    MemoryFile& file = of(self);
    count = std::min<std::size_t>(count, file.content.size() - file.position);
    std::ranges::copy(file.content.subspan(file.position, count), static_cast<std::uint8_t*>(to));
    file.position += count;
    return count;
  }

  static uLong write(void* self, void* /*file*/, const void* from, uLong count) {
    MemoryFile& file = of(self);
    file.written.resize(std::max<std::size_t>(file.written.size(), file.position + count));
    std::copy_n(static_cast<const std::uint8_t*>(from), count, file.written.data() + file.position);
    file.position += count;
    file.content = file.written;
    return count;
  }
};

// Grows with what is really there, whatever size the archive declares.
Bytes read_current_member(unzFile zip, std::string_view name) {
  Bytes member;
  int count = unzOpenCurrentFile(zip) == UNZ_OK ? 1 : -1;
  while (count > 0) {
    const std::size_t size = member.size();
    member.resize(size + kPiece);
    count = unzReadCurrentFile(zip, &member[size], kPiece);
    member.resize(size + std::max(count, 0));
  }
  if (count < 0 || unzCloseCurrentFile(zip) != UNZ_OK) {
    throw Error("damaged .npz: {:?} cannot be unpacked, or fails its checksum", name);
  }
  return member;
}

}  // namespace

Archive decode_zip(ByteView bytes) {
  MemoryFile file{bytes, {}};
  zlib_filefunc64_def functions = file.functions();
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen2_64("", &functions), unzClose);
  if (!zip) throw Error("truncated or damaged .npz: its list of contents is missing");
  Archive archive;
  int status = unzGoToFirstFile(zip.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    std::array<char, 256> name{};
    unzGetCurrentFileInfo64(zip.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr,
                            0);
    archive[name.data()] = read_current_member(zip.get(), name.data());
  }
  if (status != UNZ_END_OF_LIST_OF_FILE)
    throw Error("damaged .npz: its list of contents is broken");
  return archive;
}

Bytes encode_zip(const Archive& archive) {
  MemoryFile file;
  zlib_filefunc64_def functions = file.functions();
  zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  zip_fileinfo info{};
  info.tmz_date.tm_year = 1980;
  info.tmz_date.tm_mday = 1;
  for (const auto& [name, member] : archive) {
    zipOpenNewFileInZip64(zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, 0, 0,
                          member.size() >= 0xffffffffU ? 1 : 0);
    for (std::size_t at = 0; at < member.size(); at += kPiece) {
      zipWriteInFileInZip(zip, &member[at], std::min(kPiece, member.size() - at));
    }
    zipCloseFileInZip(zip);
  }
  if (zipClose(zip, nullptr) != ZIP_OK) throw Error("the archive could not be written");
  return std::move(file.written);
}

}  // namespace lowdim
