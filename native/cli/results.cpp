#include "cli/results.h"

#include <sstream>

#include "system/shared_log.h"

namespace lowdim::cli {
namespace {

struct Line {
  std::string text;
  std::string output;  // empty, if this is not a record of ours
};

// Leaves out a record that a crash cut short.
std::vector<Line> split(std::string_view text) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    return depth < 2;
  };
  std::vector<Line> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    const Json record = Json::parse(line, shallow, false);
    if (record.is_discarded() && line.starts_with("{\"output\"")) continue;
    const bool ours = record.is_object() && record.contains("output") && record.contains("status");
    lines.push_back({line, ours ? to_text(record["output"]) : ""});
  }
  return lines;
}

}  // namespace

Results::Results(const Path& folder) : path_(folder / "results.jsonl") {
  if (!std::filesystem::exists(path_)) return;
  for (Line& line : split(as_text(read_file(path_)))) lines_[line.output] = std::move(line.text);
}

Json Results::find(const std::string& output) const {
  const auto found = lines_.find(to_text(output));
  return found == lines_.end() ? Json::object() : Json::parse(found->second);
}

void Results::add(const Json& record) { append_line(path_, to_text(record)); }

void Results::tidy() {
  if (!std::filesystem::exists(path_)) return;
  rewrite_lines(path_, [](std::string_view text) {
    const std::vector lines = split(text);
    std::map<std::string, const Line*> last;
    for (const Line& line : lines) last[line.output] = &line;
    std::string kept;
    for (const Line& line : lines) {
      if (line.output.empty() || last[line.output] == &line) kept += line.text + '\n';
    }
    return kept;
  });
}

}  // namespace lowdim::cli
