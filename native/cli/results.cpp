#include "cli/results.h"

#include <ranges>

#include "lowdim/format.h"

namespace lowdim::cli {
namespace {

struct Line {
  std::string text;
  std::string output;  // empty, if this is not a record of ours
};

std::string key_of(const Json& record) {
  return to_text(record.value("output_hex", record["output"]));
}

// Of a record that a crash cut short, what is left says whose result it was.
Json mend(std::string_view torn) {
  for (std::size_t end = torn.size(); (end = torn.rfind(",\"", end - 1)) != torn.npos;) {
    Json record = Json::parse(std::string(torn.substr(0, end)) + '}', nullptr, false);
    if (record.is_discarded()) continue;
    record["status"] = "unfinished";
    return record;
  }
  return nullptr;
}

std::vector<Line> split(std::string_view text) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    return depth < 2;
  };
  std::vector<Line> lines;
  for (const auto part : std::views::split(text, '\n')) {
    std::string line(part.begin(), part.end());
    Json record = Json::parse(line, shallow, false);
    if (record.is_discarded() && line.starts_with("{\"output\"")) {
      record = mend(line);
      line = record.is_null() ? "" : to_text(record);
    }
    const bool ours = record.is_object() && record.contains("output") && record.contains("status");
    if (!line.empty()) lines.push_back({line, ours ? key_of(record) : ""});
  }
  return lines;
}

}  // namespace

Json Results::new_record(const std::string& output) {
  Json record = {{"output", output}};
  if (Json::parse(to_text(output)) != output) {
    std::string hex;
    for (const unsigned char byte : output) hex += formatted("{:02x}", byte);
    record["output_hex"] = hex;
  }
  return record;
}

void Results::update(const std::string& output, const std::function<Json(const Json&)>& decide) {
  log_.append([&](std::string_view unseen) {
    for (Line& line : split(unseen)) lines_[line.output] = std::move(line.text);
    const auto found = lines_.find(key_of(new_record(output)));
    const Json record = decide(found == lines_.end() ? Json::object() : Json::parse(found->second));
    return record.is_null() ? "" : to_text(record);
  });
}

void Results::tidy() {
  if (!std::filesystem::exists(path())) return;
  log_.rewrite([](std::string_view text) {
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
