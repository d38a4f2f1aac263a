#include "app/settings.h"
#include "lowdim/error.h"

namespace lowdim::app {
namespace {

constexpr std::string_view kPrefix = "learned:";

// The images come last, since their names may hold any sign.
constexpr std::string_view kImages = ";image=";

}  // namespace

std::string learned_bank_name(const Settings& learning) {
  std::string name = formatted("{}filters={}", kPrefix, learning.get("filters"));
  for (const auto& [setting, value] : learning.changed()) {
    if (setting != "filters" && protocol::find_field(learning.page().options(), setting)) {
      name += formatted(";{}={}", setting, value);
    }
  }
  if (!learning.get("image").empty()) name += formatted("{}{}", kImages, learning.get("image"));
  return name;
}

bool is_learned_bank(std::string_view name) { return name.starts_with(kPrefix); }

Settings learning_of(std::string_view name) {
  Settings learning(find_page("learn"));
  name.remove_prefix(kPrefix.size());
  if (const std::size_t at = name.find(kImages); at != std::string_view::npos) {
    learning.set("image", std::string(name.substr(at + kImages.size())));
    name = name.substr(0, at);
  }
  for (const std::string& entry : split(name, ';')) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos) throw UsageError("bank", "has no value for '{}'", entry);
    learning.set(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return learning;
}

}  // namespace lowdim::app
