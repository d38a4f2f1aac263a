#include "views/layout.h"

#include <algorithm>

#include "image/transform.h"
#include "views/lettering.h"

namespace lowdim {
namespace {

constexpr int kMargin = 24;

Image joined(const std::vector<Image>& parts, int gap, bool across) {
  int length = -gap;
  int breadth = 0;
  for (const Image& part : parts) {
    length += (across ? part.width : part.height) + gap;
    breadth = std::max(breadth, across ? part.height : part.width);
  }
  Image whole = across ? white(length, breadth) : white(breadth, length);
  int at = 0;
  for (const Image& part : parts) {
    paste(part, across ? at : 0, across ? 0 : at, whole);
    at += (across ? part.width : part.height) + gap;
  }
  return whole;
}

Image inked(Image ink, float darkness) {
  for (float& value : ink.values) value = 1 - darkness * value;
  return ink;
}

}  // namespace

Image white(int width, int height) {
  Image image(width, height, 3);
  std::ranges::fill(image.values, 1.0F);
  return image;
}

void paste(const Image& part, int left, int top, Image& whole) {
  for (int channel = 0; channel < 3; ++channel) {
    const std::span plane = part.plane(channel % part.channels);
    for (int y = 0; y < part.height; ++y) {
      std::copy_n(&plane[static_cast<std::size_t>(y) * part.width], part.width,
                  &whole.at(top + y, left, channel));
    }
  }
}

Image beside(const std::vector<Image>& parts, int gap) { return joined(parts, gap, true); }
Image stacked(const std::vector<Image>& parts, int gap) { return joined(parts, gap, false); }

Image grid(const std::vector<Image>& parts, int columns, int gap) {
  std::vector<Image> rows;
  for (auto first = parts.begin(); first != parts.end();) {
    const auto end = first + std::min<std::ptrdiff_t>(columns, parts.end() - first);
    rows.push_back(beside({first, end}, gap));
    first = end;
  }
  return stacked(rows, gap);
}

Image heading(std::string_view text) {
  return inked(lettering(text, 24, Weight::kSemiBold), 0.92F);
}
Image caption(std::string_view text) { return inked(lettering(text, 17), 0.75F); }

Image captioned(const Image& picture, std::string_view text) {
  return stacked({picture, caption(text)}, 5);
}

Image fitted(const Image& picture, int side) {
  const int zoom = side / std::max(picture.width, picture.height);
  if (zoom <= 1) return shrink_to_fit(picture, side);
  Image result(std::int64_t{zoom} * picture.width, std::int64_t{zoom} * picture.height,
               picture.channels);
  for (int channel = 0; channel < result.channels; ++channel) {
    for (int y = 0; y < result.height; ++y) {
      for (int x = 0; x < result.width; ++x) {
        result.at(y, x, channel) = picture.at(y / zoom, x / zoom, channel);
      }
    }
  }
  return result;
}

Image sheet(const Image& content) {
  Image whole = white(content.width + 2 * kMargin, content.height + 2 * kMargin);
  paste(content, kMargin, kMargin, whole);
  quantize(whole, Depth::k8);
  return whole;
}

}  // namespace lowdim
