#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "io/json.h"
#include "system/files.h"

namespace lowdim::cli {

// A folder's results.jsonl: a JSON object on each line, whose `output` names a file in the folder.
// Of several records of one output, the last holds.
class Results {
 public:
  explicit Results(const Path& folder);

  const Path& path() const { return path_; }

  // As it was when the file was opened, or an empty object.
  Json find(const std::string& output) const;

  void add(const Json& record);

  // Drops the records that later ones have replaced.
  void tidy();

 private:
  Path path_;
  std::map<std::string, std::string> lines_;  // by output, as JSON spells it
};

}  // namespace lowdim::cli
