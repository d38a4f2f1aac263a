#include "system/fonts.h"

#include <array>
#include <cstdio>
#include <memory>

namespace lowdim {

// Linux has fontconfig to ask, and macOS has one font with nearly every script.
std::vector<Path> fonts_for(char32_t codepoint) {
  const std::string command = formatted("fc-match -f %{{file}} sans:charset={:x} 2>/dev/null",
                                        static_cast<unsigned>(codepoint));
  std::array<char, 4096> path{};
  const std::unique_ptr<FILE, int (*)(FILE*)> answer(popen(command.c_str(), "r"), pclose);
  if (answer && std::fgets(path.data(), path.size(), answer.get())) return {path.data()};
  return {"/System/Library/Fonts/Supplemental/Arial Unicode.ttf"};
}

}  // namespace lowdim
