#include "lowdim/image/transform.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "lowdim/error.h"

namespace lowdim {
namespace {

// An image like `image`, of another size.
Image blank_like(const Image& image, int width, int height, int channels) {
  Image result(width, height, channels, image.depth);
  result.linear = image.linear;
  return result;
}

// Averages areas along the rows, and transposes, so that a second call does the columns.
Image shrink_rows_and_transpose(const Image& image, int width) {
  Image result = blank_like(image, image.height, width, image.channels);
  const double ratio = static_cast<double>(image.width) / width;
  for (int channel = 0; channel < image.channels; ++channel) {
    for (int row = 0; row < image.height; ++row) {
      for (int column = 0; column < width; ++column) {
        const double begin = column * ratio;
        const double end = std::min<double>(begin + ratio, image.width);
        double sum = 0;
        for (int x = static_cast<int>(begin); x < end; ++x) {
          sum += (std::min(end, x + 1.0) - std::max<double>(begin, x)) * image.at(row, x, channel);
        }
        result.at(column, row, channel) = static_cast<float>(sum / (end - begin));
      }
    }
  }
  return result;
}

}  // namespace

Rectangle parse_rectangle(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto number = [&](int& value) {
    const auto [next, error] = std::from_chars(at, end, value);
    at = next;
    return error == std::errc() && value >= 0;
  };
  const auto then = [&](char sign) { return at != end && *at++ == sign; };
  Rectangle area;
  if (number(area.width) && then('x') && number(area.height) && then('+') && number(area.left) &&
      then('+') && number(area.top) && at == end && area.width > 0 && area.height > 0) {
    return area;
  }
  throw UsageError("crop '{}' is not of the form WxH+X+Y, such as 256x256+40+0", text);
}

Image crop(const Image& image, const Rectangle& area) {
  if (area.width > image.width - area.left || area.height > image.height - area.top) {
    throw Error("crop '{}x{}+{}+{}' reaches outside the {}x{} image", area.width, area.height,
                area.left, area.top, image.width, image.height);
  }
  Image result = blank_like(image, area.width, area.height, image.channels);
  for (int channel = 0; channel < image.channels; ++channel) {
    for (int row = 0; row < area.height; ++row) {
      const std::size_t first = static_cast<std::size_t>(area.top + row) * image.width + area.left;
      std::copy_n(&image.plane(channel)[first], area.width, &result.at(row, 0, channel));
    }
  }
  return result;
}

Image to_grey(Image image) {
  if (image.channels == 1) return image;
  Image grey = blank_like(image, image.width, image.height, 1);
  for (std::size_t i = 0; i < grey.pixels(); ++i) {
    grey.values[i] = static_cast<float>(0.299 * image.plane(0)[i] + 0.587 * image.plane(1)[i] +
                                        0.114 * image.plane(2)[i]);
  }
  return grey;
}

Image shrink_to_fit(Image image, int size) {
  const double factor = static_cast<double>(size) / std::max(image.width, image.height);
  if (factor >= 1) return image;
  const auto shrunk = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * factor)));
  };
  return shrink_rows_and_transpose(shrink_rows_and_transpose(image, shrunk(image.width)),
                                   shrunk(image.height));
}

std::size_t quantize(Image& image, Depth depth) {
  image.depth = depth;
  if (depth == Depth::kFloat) return 0;
  const auto top = static_cast<float>(top_level(depth));
  std::size_t clipped = 0;
  for (float& value : image.values) {
    const float level = std::rint(value * top);
    clipped += level < 0 || level > top ? 1 : 0;
    value = std::clamp(level, 0.0F, top) / top;
  }
  return clipped;
}

}  // namespace lowdim
