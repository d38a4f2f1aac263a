#include "image/transform.h"

#include <algorithm>
#include <cmath>

#include "image/reading.h"
#include "image/samples.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

// An image like `image`, of another size.
Image blank_like(const Image& image, int width, int height, int channels) {
  Image result(width, height, channels, image.depth);
  result.linear = image.linear;
  if (channels == image.channels) result.metadata = image.metadata;
  return result;
}

}  // namespace

void check_crop(const Rectangle& area, int width, int height) {
  if (area.left < 0 || area.top < 0 || area.width < 1 || area.height < 1 ||
      area.width > width - area.left || area.height > height - area.top) {
    throw Error("'{}x{}+{}+{}' reaches outside the {}x{} image", area.width, area.height, area.left,
                area.top, width, height)
        .with_option("crop");
  }
}

Image crop(const Image& image, const Rectangle& area) {
  check_crop(area, image.width, image.height);
  Image result = blank_like(image, area.width, area.height, image.channels);
  for (int channel = 0; channel < image.channels; ++channel) {
    for (int row = 0; row < area.height; ++row) {
      const std::size_t first = static_cast<std::size_t>(area.top + row) * image.width + area.left;
      std::copy_n(&image.plane(channel)[first], area.width, &result.at(row, 0, channel));
    }
  }
  return result;
}

void luma(std::span<const float> red, std::span<const float> green, std::span<const float> blue,
          std::span<float> to) {
  for (std::size_t i = 0; i < to.size(); ++i) {
    to[i] = static_cast<float>(0.299 * red[i] + 0.587 * green[i] + 0.114 * blue[i]);
  }
}

Image to_grey(Image image) {
  if (image.channels == 1) return image;
  Image grey = blank_like(image, image.width, image.height, 1);
  luma(image.plane(0), image.plane(1), image.plane(2), grey.values);
  return grey;
}

Image shrink_to_fit(Image image, int size) {
  if (std::max(image.width, image.height) <= size) return image;
  return apply_reading(std::move(image), {.max_size = size});
}

std::size_t quantize(Image& image, Depth depth) {
  image.depth = depth;
  if (depth == Depth::kFloat) return 0;
  const SampleType type = SampleType::of(depth);
  const double top = type.maximum();
  const double bottom = type.kind == SampleType::kSigned ? -top - 1 : 0;
  std::size_t clipped = 0;
  for (float& value : image.values) {
    const double level = std::rint(value * top);
    clipped += level < bottom || level > top ? 1 : 0;
    value = static_cast<float>(std::clamp(level, bottom, top) / top);
  }
  return clipped;
}

}  // namespace lowdim
