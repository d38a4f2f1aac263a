#include "system/fonts.h"

#include <cstdlib>

namespace lowdim {

// Every Windows has these: for Europe and the Middle East, China, Japan, Korea, India and Thailand.
std::vector<Path> fonts_for(char32_t /*codepoint*/) {
  std::vector<Path> paths;
  const char* windows = std::getenv("WINDIR");
  for (const char* name : {"segoeui.ttf", "msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf",
                           "Nirmala.ttc", "LeelawUI.ttf"}) {
    if (windows) paths.push_back(Path(windows) / "Fonts" / name);
  }
  return paths;
}

}  // namespace lowdim
