#include "system/shared_log.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "lowdim/format.h"
#include "system/file_calls.h"

namespace lowdim {
namespace {

// Open for reading and appending. All access goes through it, as network file systems require.
class LockedFile {
 public:
  explicit LockedFile(const Path& path) : path_(path), held_(hold_file(path)) {
    if (!get()) fail();
    std::setvbuf(get(), nullptr, _IONBF, 0);
  }

  std::FILE* get() const { return held_.stream.get(); }
  bool locked() const { return held_.lock != nullptr; }

  // The lock stays. Windows cannot replace a file that is open.
  void close() { held_.stream.reset(); }

  long size() const {
    std::fseek(get(), 0, SEEK_END);
    return std::ftell(get());
  }

  std::string read(long from, long count) const {
    std::string text(count, 0);
    std::fseek(get(), from, SEEK_SET);
    if (std::fread(text.data(), 1, text.size(), get()) != text.size()) fail();
    return text;
  }

  [[noreturn]] void fail() const {
    throw WriteError(path_, std::generic_category().message(errno));
  }

 private:
  Path path_;
  HeldFile held_;
};

}  // namespace

void SharedLog::append(const Edit& next) {
  constexpr long kRemembered = 256;
  const LockedFile file(path_);
  const long size = file.size();
  const auto known = static_cast<long>(last_seen_.size());
  if (size < seen_ || file.read(seen_ - known, known) != last_seen_) seen_ = 0;
  const std::string unseen = file.read(seen_, size - seen_);
  seen_ = size;
  last_seen_ = file.read(std::max(size - kRemembered, 0L), std::min(size, kRemembered));
  const std::string line = next(unseen);
  if (line.empty()) return;
  const bool torn = size > 0 && file.read(size - 1, 1) != "\n";
  const std::string text = formatted("{}{}\n", torn ? "\n" : "", line);
  std::fseek(file.get(), 0, SEEK_END);
  if (std::fwrite(text.data(), 1, text.size(), file.get()) == text.size()) return;
  const std::string cause = std::generic_category().message(errno);
  if (std::error_code ignored; file.locked()) std::filesystem::resize_file(path_, size, ignored);
  throw WriteError(path_, cause);
}

void SharedLog::rewrite(const Edit& edit) {
  LockedFile file(path_);
  if (!file.locked()) return;
  const std::string text = file.read(0, file.size());
  file.close();
  if (const std::string edited = edit(text); edited != text) write_file(path_, bytes_of(edited));
}

}  // namespace lowdim
