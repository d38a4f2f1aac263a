#include "cli/training_images.h"

#include <algorithm>

#include "cli/console.h"
#include "cli/inputs.h"
#include "lowdim/learning/ensemble.h"
#include "system/photos.h"

namespace lowdim::cli {
namespace {

Image decode_usable(const Path& path, ByteView bytes, const Options& options) {
  Image image = decode_input_image(path, bytes, options);
  concerning(path, [&] { check_training_image(image, options.kernel); });
  return image;
}

void add_folder(const Path& folder, const Options& options, std::vector<Image>& images) {
  std::vector<Path> paths(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(paths);
  const std::size_t before = images.size();
  for (const Path& path : paths) {
    try {
      images.push_back(decode_usable(path, read_file(path), options));
    } catch (const Error& error) {
      tell(fmt::format("skipped {}", error.what()));
    }
  }
  if (images.size() == before) throw Error("'{}' holds no image to learn from", folder.string());
}

}  // namespace

std::vector<Image> training_images(std::span<const Path> inputs, Options options) {
  options.grey = true;
  std::vector<Image> images;
  for (const Path& input : inputs) {
    if (std::error_code ignored; std::filesystem::is_directory(input, ignored)) {
      add_folder(input, options, images);
    } else {
      images.push_back(decode_usable(input, read_file(input), options));
    }
  }
  if (inputs.empty()) {
    for (const EmbeddedFile& photo : embedded_photos()) {
      images.push_back(decode_usable(photo.name, photo.bytes, options));
    }
  }
  return images;
}

}  // namespace lowdim::cli
