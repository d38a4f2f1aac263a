#include "cli/training_images.h"

#include <utility>

#include "cli/console.h"
#include "cli/inputs.h"
#include "system/photos.h"

namespace lowdim::cli {
namespace {

void add_image(const Path& path, ByteView bytes, const Options& options, TrainingSet& set) {
  show_status(std::format("reading image {}", set.added() + 1));
  Image image = decode_input_image(path, bytes, options);
  concerning(path, [&] { set.add(std::move(image)); });
}

void add_folder(const Path& folder, const Options& options, TrainingImages& images) {
  for (const Path& path : list_folder(folder)) {
    try {
      if (path.filename().string().starts_with('.')) throw Error("'{}': hidden", path.string());
      if (!is_folder(path)) {
        add_image(path, MappedFile(path).bytes(), options, images.set);
      } else if (std::filesystem::is_symlink(path)) {  // which could lead in a circle
        throw Error("'{}': a link to a folder, which is read only if it is named", path.string());
      } else {
        add_folder(path, options, images);
      }
    } catch (const Error& error) {
      tell(std::format("skipped {}", error.what()));
      ++images.skipped;
    }
  }
}

}  // namespace

TrainingImages training_images(std::span<const Path> inputs, Options options) {
  options.grey = true;
  TrainingImages images{TrainingSet(options.kernel, options.log_intensity)};
  for (const Path& input : inputs) {
    const int before = images.set.added();
    if (is_folder(input)) {
      add_folder(input, options, images);
    } else {
      add_image(input, MappedFile(input).bytes(), options, images.set);
    }
    if (images.set.added() == before)
      throw Error("'{}' holds no image to learn from", input.string());
  }
  if (inputs.empty()) {
    for (const EmbeddedFile& photo : embedded_photos()) {
      add_image(photo.name, photo.bytes, options, images.set);
    }
  }
  if (images.set.sampled()) {
    tell(std::format("learning from a sample of at most {} megapixels of the {} images",
                     TrainingSet::kUsualBudget / 1'000'000, images.set.added()));
  }
  return images;
}

}  // namespace lowdim::cli
