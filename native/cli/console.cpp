#include "cli/console.h"

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

#include "protocol/options.h"
#include "system/terminal.h"

namespace lowdim::cli {
namespace {

std::string status_prefix;

std::string printable(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    result += byte < ' ' || byte == 0x7f ? formatted("\\x{:02x}", byte)
                                         : std::string(1, static_cast<char>(byte));
  }
  return result;
}

void print_fields(const Json& report, int indent) {
  for (const auto& [key, value] : report.items()) {
    std::string label = std::string(indent, ' ') + key;
    std::ranges::replace(label, '_', ' ');
    if (value.is_object()) {
      std::fputs(formatted("{}\n", label).c_str(), stdout);
      print_fields(value, indent + 2);
    } else if (value.is_number_float()) {
      std::fputs(formatted("{:<24}{:.4g}\n", label, value.get<double>()).c_str(), stdout);
    } else {
      std::fputs(formatted("{:<24}{}\n", label,
                           printable(value.is_string() ? value.get<std::string>() : to_text(value)))
                     .c_str(),
                 stdout);
    }
  }
}

}  // namespace

std::string message_of(const Error& error) {
  return error.message([](std::string_view name) { return "--" + protocol::with_hyphens(name); });
}

void tell(std::string_view message) {
  show_status("");
  std::fputs(formatted("lowdim: {}\n", printable(message)).c_str(), stderr);
}

void tell_once(const std::string& message) {
  static std::set<std::string> told;
  if (told.insert(message).second) tell(message);
}

void print_report(const Json& report, bool as_json) {
  show_status("");
  if (as_json) {
    std::fputs(formatted("{}\n", to_text(report)).c_str(), stdout);
  } else {
    print_fields(report, 0);
  }
  if (std::fflush(stdout) != 0) throw Error("cannot write the report to standard output");
}

void show_status(std::string_view text) {
  static const bool terminal = errors_go_to_terminal();
  if (!terminal) return;
  const std::string line = text.empty() ? "" : status_prefix + printable(text);
  std::fputs(formatted("\r\033[K{}", line).c_str(), stderr);
}

void set_status_prefix(std::string prefix) { status_prefix = std::move(prefix); }

}  // namespace lowdim::cli
