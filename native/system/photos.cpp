#include "system/photos.h"

#include "io/embedded.h"

namespace lowdim {

std::span<const EmbeddedFile> embedded_photos();

std::vector<File> builtin_photos() {
  std::vector<File> photos;
  for (const auto& [name, bytes] : embedded_photos()) photos.emplace_back(bytes, std::string(name));
  return photos;
}

File builtin_photo(std::string_view name) {
  const std::string file = std::string(name) + ".png";
  return {find_embedded(embedded_photos(), file), file};
}

File open_input(const Path& path) {
  for (const EmbeddedFile& photo : embedded_photos()) {
    if (path.string() + ".png" == photo.name && !is_there(path))
      return builtin_photo(path.string());
  }
  return open_file(path);
}

}  // namespace lowdim
