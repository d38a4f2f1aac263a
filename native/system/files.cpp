#include "system/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "lowdim/format.h"
#include "system/file_calls.h"

namespace lowdim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_read(const Path& path, std::string_view cause) {
  throw Error("cannot read '{}': {}", path.string(), cause);
}

std::string last_error() { return std::generic_category().message(errno); }

std::size_t size_of(const Path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error == std::errc::not_supported) cannot_read(path, "it is a pipe or a device, not a file");
  if (error) cannot_read(path, error.message());
  return size;
}

// Follows links, also to a file that does not exist yet.
Path resolved(const Path& path, std::error_code& error) {
  Path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (std::error_code ignored; !error && fs::is_symlink(target, ignored)) {
    return fs::weakly_canonical(target.parent_path() / fs::read_symlink(target), error);
  }
  return target;
}

// A hidden file beside the output, which is gone afterwards unless it has taken the output's place.
class Draft : public Sink {
 public:
  explicit Draft(const Path& output) : output_(output) {
    std::error_code error;
    target_ = resolved(output, error);
    if (error) throw WriteError(output, error.message());
    if (fs::exists(target_, error)) {
      if (!fs::is_regular_file(target_)) throw WriteError(output, "it is not a file");
      if (!std::ofstream(target_, std::ios::app)) throw WriteError(output, last_error());
    }
    if (error) throw WriteError(output, error.message());
    path_ = target_.parent_path() / formatted(".lowdim-{:08x}.tmp", std::random_device()());
    stream_.open(path_, std::ios::binary);
    if (!stream_) throw WriteError(output, last_error());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() override {
    stream_.close();
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  void write(std::uint64_t position, ByteView bytes) override {
    stream_.seekp(static_cast<std::streamoff>(position)) << as_text(bytes) << std::flush;
    if (!stream_) throw WriteError(output_, last_error());
  }

  void publish() {
    stream_.close();
    if (!stream_) throw WriteError(output_, last_error());
    std::error_code ignored;
    if (const fs::file_status old = fs::status(target_, ignored); fs::exists(old)) {
      fs::permissions(path_, old.permissions(), ignored);
    }
    std::error_code error;
    replace_file(path_, target_, error);
    if (error) throw WriteError(output_, error.message());
  }

 private:
  Path output_;
  Path target_;
  Path path_;
  std::ofstream stream_;
};

}  // namespace

File open_file(const Path& path) {
  const std::size_t size = size_of(path);
  if (size == 0) return {Bytes(), path.string()};
  std::error_code error;
  const std::shared_ptr mapping = map_file(path, size, error);
  if (!mapping) cannot_read(path, error.message());
  return {ByteView(static_cast<const std::uint8_t*>(mapping.get()), size), path.string(), mapping};
}

std::string extension_of(const Path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(letter & 0xff));
  return extension;
}

Path real_path(const Path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool is_there(const Path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool same_file(const Path& one, const Path& other) {
  std::error_code error;
  if (fs::exists(one, error)) return fs::equivalent(one, other, error);
  const Path target = resolved(one, error);
  return !error && target == resolved(other, error);
}

std::vector<Path> list_folder(const Path& folder) {
  std::error_code error;
  std::vector<Path> paths(fs::directory_iterator(folder, error), {});
  if (error) cannot_read(folder, error.message());
  std::ranges::sort(paths);
  return paths;
}

bool is_folder(const Path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

void make_folder(const Path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw WriteError(folder, error.message());
}

void check_output(const Path& path, std::span<const Path> inputs) {
  for (const Path& input : inputs) {
    if (std::error_code ignored; fs::equivalent(path, input, ignored)) {
      throw UsageError("", "output '{}' is also an input, and would be lost", path.string());
    }
  }
  Draft(path).write(0, Bytes(1));  // a full disk takes an empty file, and no more
}

void write_file(const Path& path, const std::function<void(Sink&)>& write) {
  Draft draft(path);
  write(draft);
  draft.publish();
}

void write_file(const Path& path, ByteView bytes) {
  write_file(path, [&](Sink& sink) { sink.write(0, bytes); });
}

}  // namespace lowdim
