#pragma once

#include <functional>
#include <string>
#include <utility>

#include "system/files.h"

namespace lowdim {

// A file of lines that many processes add to, as the tasks of a cluster's array do.
class SharedLog {
 public:
  using Edit = std::function<std::string(std::string_view text)>;

  explicit SharedLog(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }

  // Adds next(the text that no earlier call has seen) as a whole line, unless it is empty. The
  // other processes are held off meanwhile.
  void append(const Edit& next);

  // Replaces the text by edit(text). Where the file system has no locks, it does nothing.
  void rewrite(const Edit& edit);

 private:
  Path path_;
  long seen_ = 0;
  std::string last_seen_;  // The text before `seen_` ends so, unless the file was rewritten.
};

}  // namespace lowdim
