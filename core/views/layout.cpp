#include "views/layout.h"

#include <algorithm>

#include "image/transform.h"

namespace lowdim {
namespace {

constexpr int kMargin = 24;

Drawing joined(const std::vector<Drawing>& parts, int gap, bool across) {
  Drawing whole;
  int at = 0;
  for (const Drawing& part : parts) {
    const int left = across ? at : 0;
    const int top = across ? 0 : at;
    whole.place(part, left, top);
    whole.size = {std::max(whole.size.width, left + part.size.width),
                  std::max(whole.size.height, top + part.size.height)};
    at += (across ? part.size.width : part.size.height) + gap;
  }
  return whole;
}

Drawing line_of(std::string_view text, int height, Weight weight, float grey) {
  Drawing line(Size{lettering(text, height, weight).width, height});
  line.marks.push_back(
      {{0, 0, 0, height}, Drawing::Text{std::string(text), {grey, grey, grey}, weight}});
  return line;
}

}  // namespace

Drawing beside(const std::vector<Drawing>& parts, int gap) { return joined(parts, gap, true); }
Drawing stacked(const std::vector<Drawing>& parts, int gap) { return joined(parts, gap, false); }

Drawing grid(const std::vector<Drawing>& parts, int columns, int gap) {
  std::vector<Drawing> rows;
  for (auto first = parts.begin(); first != parts.end();) {
    const auto end = first + std::min<std::ptrdiff_t>(columns, parts.end() - first);
    rows.push_back(beside({first, end}, gap));
    first = end;
  }
  return stacked(rows, gap);
}

Drawing heading(std::string_view text) { return line_of(text, 24, Weight::kSemiBold, 0.08F); }
Drawing caption(std::string_view text) { return line_of(text, 17, Weight::kRegular, 0.25F); }

Drawing captioned(const Drawing& picture, std::string_view text) {
  return stacked({picture, caption(text)}, 5);
}

Drawing fitted(const Image& picture, int side) {
  const int zoom = side / std::max(picture.width, picture.height);
  if (zoom <= 1) return shrink_to_fit(picture, side);
  return {picture, {zoom * picture.width, zoom * picture.height}};
}

Image sheet(const Drawing& content, std::optional<int> width) {
  Drawing whole(Size{content.size.width + 2 * kMargin, content.size.height + 2 * kMargin});
  whole.place(content, kMargin, kMargin);
  Image page = rendered(whole, width ? static_cast<float>(*width) / whole.size.width : 1);
  quantize(page, Depth::k8);
  return page;
}

}  // namespace lowdim
