#include "cli/console.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#if __has_include(<unistd.h>)
#include <unistd.h>
#else
#include <io.h>
#endif

namespace lowdim::cli {
namespace {

constexpr double kSecondsBetweenUpdates = 0.2;
constexpr std::string_view kClearLine = "\r\033[K";

std::string printable(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    result += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte)
                                         : std::string(1, static_cast<char>(byte));
  }
  return result;
}

void print_fields(const Json& report, int indent) {
  for (const auto& [key, value] : report.items()) {
    std::string label = std::string(indent, ' ') + key;
    std::ranges::replace(label, '_', ' ');
    if (value.is_object()) {
      fmt::print("{}\n", label);
      print_fields(value, indent + 2);
    } else if (value.is_number_float()) {
      fmt::print("{:<24}{:.4g}\n", label, value.get<double>());
    } else {
      fmt::print("{:<24}{}\n", label,
                 printable(value.is_string() ? value.get<std::string>() : to_text(value)));
    }
  }
}

}  // namespace

void tell(std::string_view message) {
  std::fputs(fmt::format("lowdim: {}\n", printable(message)).c_str(), stderr);
}

void print_report(const Json& report, bool as_json) {
  if (as_json) {
    fmt::print("{}\n", to_text(report));
  } else {
    print_fields(report, 0);
  }
}

void run_with_progress(Job& job, std::string_view activity) {
  if (isatty(fileno(stderr)) == 0) return job.run();
  const double setup = job.seconds();
  for (double shown = setup; !job.done(); job.step()) {
    if (job.seconds() - shown < kSecondsBetweenUpdates) continue;
    shown = job.seconds();
    const double left = (shown - setup) / job.steps() * (job.most_steps() - job.steps());
    // The cursor goes back, so that an error writes over the line.
    fmt::print(stderr, "{}{}: step {} of at most {}, about {:.0f} s left\r", kClearLine, activity,
               job.steps(), job.most_steps(), left);
  }
  fmt::print(stderr, "{}", kClearLine);
}

}  // namespace lowdim::cli
