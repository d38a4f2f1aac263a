#include "views/drawing.h"

#include <algorithm>
#include <cmath>

namespace lowdim {
namespace {

constexpr float kLineRadius = 0.8F;
constexpr float kDotRadius = 1.6F;

int pixels(int points, float zoom) { return static_cast<int>(std::lround(zoom * points)); }

// The pixels that one mark may touch.
class Painter {
 public:
  Painter(Image& page, const Rectangle& points, float zoom)
      : page_(page),
        zoom_(zoom),
        left_(pixels(points.left, zoom)),
        top_(pixels(points.top, zoom)),
        width_(std::max(1, pixels(points.left + points.width, zoom) - left_)),
        height_(std::max(1, pixels(points.top + points.height, zoom) - top_)) {}

  // Each pixel is the mean of what it covers, so that at any zoom the picture's own pixels are
  // sharp squares of one size.
  void operator()(const Drawing::Picture& picture) {
    const Image& image = picture.image;
    const std::vector rows = covers(image.height, height_);
    const std::vector columns = covers(image.width, width_);
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        Colour mean{};
        for (const auto& [row, down] : rows[y]) {
          for (const auto& [column, across] : columns[x]) {
            for (int c = 0; c < 3; ++c) {
              mean[c] += down * across * image.at(row, column, c % image.channels);
            }
          }
        }
        blend(y, x, mean, 1);
      }
    }
  }

  void operator()(const Drawing::Text& text) {
    const Image ink = lettering(text.text, height_, text.weight);
    const auto shift = static_cast<int>(text.anchor * ink.width);
    for (int y = 0; y < ink.height; ++y) {
      for (int x = 0; x < ink.width; ++x) blend(y, x - shift, text.colour, ink.at(y, x));
    }
  }

  void operator()(const Drawing::Points& path) {
    const std::vector<float>& at = path.points;
    for (std::size_t i = 0; i < at.size(); i += 2) {
      if (!path.joined) dot(at[i], at[i + 1], kDotRadius, path.colour, 0.55F);
      if (!path.joined || i == 0) continue;
      const float length = std::hypot(at[i] - at[i - 2], at[i + 1] - at[i - 1]);
      const int dots = 1 + static_cast<int>(4 * std::min(length, 1e5F));
      for (int count = 0; count < dots; ++count) {
        const float share = static_cast<float>(count) / dots;
        dot(std::lerp(at[i - 2], at[i], share), std::lerp(at[i - 1], at[i + 1], share), kLineRadius,
            path.colour, 0.6F);
      }
    }
  }

 private:
  using Cover = std::vector<std::pair<int, float>>;

  // For each of `to` pixels, which of `from` pixels lie under it, and their shares of it.
  static std::vector<Cover> covers(std::int64_t from, std::int64_t to) {
    std::vector<Cover> all(to);
    for (int i = 0; i < to; ++i) {
      for (std::int64_t j = i * from / to; j * to < (i + 1) * from; ++j) {
        const auto overlap = std::min((j + 1) * to, (i + 1) * from) - std::max(j * to, i * from);
        all[i].emplace_back(j, static_cast<float>(overlap) / static_cast<float>(from));
      }
    }
    return all;
  }

  void dot(float x, float y, float radius, const Colour& colour, float opacity) {
    x = zoom_ * x - 0.5F;
    y = zoom_ * y - 0.5F;
    radius *= zoom_;
    const auto within = [](float at, int length) {
      return static_cast<int>(std::clamp(at, 0.0F, static_cast<float>(length)));
    };
    for (int row = within(y - radius, height_); row < within(y + radius + 2, height_); ++row) {
      for (int at = within(x - radius, width_); at < within(x + radius + 2, width_); ++at) {
        const float cover = radius + 0.5F - std::hypot(at - x, row - y);
        blend(row, at, colour, opacity * std::clamp(cover, 0.0F, 1.0F));
      }
    }
  }

  void blend(int y, int x, const Colour& colour, float opacity) {
    y += top_;
    x += left_;
    if (y < 0 || y >= page_.height || x < 0 || x >= page_.width) return;
    for (int c = 0; c < 3; ++c)
      page_.at(y, x, c) = std::lerp(page_.at(y, x, c), colour[c], opacity);
  }

  Image& page_;
  float zoom_;
  int left_;
  int top_;
  int width_;
  int height_;
};

}  // namespace

Drawing::Drawing(const Image& picture, Size shown) : size(shown) {
  marks.push_back({{0, 0, shown.width, shown.height}, Picture{picture}});
}

Drawing::Drawing(const Image& picture) : Drawing(picture, {picture.width, picture.height}) {}

void Drawing::place(const Drawing& part, int left, int top) {
  for (Mark mark : part.marks) {
    mark.area.left += left;
    mark.area.top += top;
    marks.push_back(std::move(mark));
  }
  plotted += part.plotted;
}

void Drawing::fill(const Rectangle& area, const Colour& colour) {
  Image pixel(1, 1, 3);
  std::ranges::copy(colour, pixel.values.begin());
  marks.push_back({area, Picture{std::move(pixel)}});
}

Image rendered(const Drawing& drawing, float zoom) {
  Image page(pixels(drawing.size.width, zoom), pixels(drawing.size.height, zoom), 3);
  std::ranges::fill(page.values, 1.0F);
  for (const auto& [area, content] : drawing.marks) std::visit(Painter(page, area, zoom), content);
  return page;
}

}  // namespace lowdim
