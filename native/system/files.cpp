#include "system/files.h"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace lowdim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const Path& path, std::error_code cause) {
  throw Error("cannot {} '{}': {}", verb, path.string(), cause.message());
}

std::error_code last_error() { return {errno, std::generic_category()}; }

// A hidden file beside the output, which is gone afterwards unless it has taken the output's place.
class Draft {
 public:
  explicit Draft(const Path& output) : output_(output) {
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(output), error);  // writes through a link
    if (error) fail("write", output, error);
    if (fs::exists(target_, error)) {
      if (!fs::is_regular_file(target_))
        throw Error("cannot write '{}': not a file", output.string());
      if (!std::ofstream(target_, std::ios::app)) fail("write", output, last_error());
    }
    path_ = target_.parent_path() / fmt::format(".lowdim-{:08x}.tmp", std::random_device()());
    stream_.open(path_, std::ios::binary);
    if (!stream_) fail("write", output, last_error());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() {
    stream_.close();
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  void publish(ByteView bytes) {
    stream_.write(as_text(bytes).data(), std::ssize(bytes));
    stream_.close();
    if (!stream_) fail("write", output_, last_error());
    std::error_code error;
    if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
      fs::permissions(path_, old.permissions(), error);
    }
    fs::rename(path_, target_, error);
    if (error) fail("write", output_, error);
  }

 private:
  Path output_;
  Path target_;
  Path path_;
  std::ofstream stream_;
};

}  // namespace

Bytes read_file(const Path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) fail("read", path, error);
  Bytes bytes(size);
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    fail("read", path, last_error());
  }
  return bytes;
}

void check_output(const Path& path, std::span<const Path> inputs) {
  for (const Path& input : inputs) {
    if (std::error_code ignored; fs::equivalent(path, input, ignored)) {
      throw UsageError("output '{}' is also an input, and would be lost", path.string());
    }
  }
  const Draft probe(path);
}

void write_file(const Path& path, ByteView bytes) { Draft(path).publish(bytes); }

}  // namespace lowdim
