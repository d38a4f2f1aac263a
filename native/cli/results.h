#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "protocol/json.h"
#include "system/shared_log.h"

namespace lowdim::cli {

// A folder's results.jsonl: a JSON object on each line, whose `output` names a file in the folder.
// Of several records of one output, the last holds.
class Results {
 public:
  explicit Results(const Path& folder) : log_(folder / "results.jsonl") {}

  const Path& path() const { return log_.path(); }

  // A record that names this output. JSON holds only UTF-8, so any other name is also given in hex.
  static Json new_record(const std::string& output);

  // Adds decide(the output's record, or an empty object) unless that is null. No other process
  // writes in between.
  void update(const std::string& output, const std::function<Json(const Json&)>& decide);

  // Drops the records that later ones have replaced.
  void tidy();

 private:
  SharedLog log_;
  std::map<std::string, std::string> lines_;  // by output
};

}  // namespace lowdim::cli
