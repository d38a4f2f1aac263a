#include "model/fovea.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace lowdim {
namespace {

// Calls visit(row, column, channel) for each kept sample, counted from the area's corner.
template <class Visit>
void for_each_kept(const Fovea& fovea, int channels, const Visit& visit) {
  const Rectangle& area = fovea.area();
  for (int row = 0; row < area.height; ++row) {
    for (int column = 0; column < area.width; ++column) {
      if (!fovea.holds(area.top + row, area.left + column)) continue;
      for (int channel = 0; channel < channels; ++channel) visit(row, column, channel);
    }
  }
}

}  // namespace

Fovea::Fovea(const MapLayout& layout)
    : fixation_{layout.settings.foveation->x, layout.settings.foveation->y},
      radius_(layout.foveated_windows().inner_radius() + std::numbers::sqrt2 / 2) {
  const auto reach = [&](double centre, int length) {
    const double first = std::clamp(std::ceil(centre - radius_), 0.0, 1.0 * length);
    const double end = std::clamp(std::floor(centre + radius_) + 1, first, 1.0 * length);
    return std::pair(static_cast<int>(first), static_cast<int>(end - first));
  };
  const auto [left, width] = reach(fixation_.x, layout.width);
  const auto [top, height] = reach(fixation_.y, layout.height);
  if (width > 0 && height > 0) area_ = {left, top, width, height};
}

bool Fovea::holds(int row, int column) const {
  const double across = column - fixation_.x;
  const double down = row - fixation_.y;
  return across * across + down * down <= radius_ * radius_;
}

Image Fovea::cut(const Image& image) const {
  if (area_.width == 0) return {};
  Image kept(area_.width, area_.height, image.channels);
  for_each_kept(*this, image.channels, [&](int row, int column, int channel) {
    kept.at(row, column, channel) = image.at(area_.top + row, area_.left + column, channel);
  });
  return kept;
}

void Fovea::paste(const Image& kept, Image& image, float offset) const {
  for_each_kept(*this, kept.channels, [&](int row, int column, int channel) {
    image.at(area_.top + row, area_.left + column, channel) =
        kept.at(row, column, channel) + offset;
  });
}

}  // namespace lowdim
