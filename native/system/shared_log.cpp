#include "system/shared_log.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#if __has_include(<sys/file.h>)
#include <sys/file.h>
#include <sys/stat.h>

#include "lowdim/format.h"
#define LOWDIM_POSIX
#endif

namespace lowdim {
namespace {

// Open for reading and appending. All access goes through it, as network file systems require.
class LockedFile {
 public:
  explicit LockedFile(const Path& path) : path_(path) {
    do {
      file_.reset(std::fopen(path.string().c_str(), "a+b"));
      if (!file_) fail();
    } while (!lock());
    std::setvbuf(get(), nullptr, _IONBF, 0);
  }

  std::FILE* get() const { return file_.get(); }
  bool locked() const { return locked_; }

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
  // False if the file was replaced while we waited for it.
  bool lock() {
#ifdef LOWDIM_POSIX
    locked_ = flock(fileno(get()), LOCK_EX) == 0;
    struct stat held{};
    struct stat named{};
    return fstat(fileno(get()), &held) == 0 && stat(path_.c_str(), &named) == 0 &&
           held.st_ino == named.st_ino;
#else
    return true;
#endif
  }

  Path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  bool locked_ = false;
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
  const LockedFile file(path_);
  if (!file.locked()) return;
  const std::string text = file.read(0, file.size());
  if (const std::string edited = edit(text); edited != text) write_file(path_, bytes_of(edited));
}

}  // namespace lowdim
