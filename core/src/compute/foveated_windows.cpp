#include "compute/foveated_windows.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lowdim {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// Breaks ties, so that the last bit of a logarithm or a sine does not decide which windows a map
// has.
constexpr double kNudge = 1e-6;

}  // namespace

FoveatedWindows::FoveatedWindows(const Foveation& foveation, int width, int height)
    : foveation_(foveation),
      spacing_(std::asinh(foveation.scaling / 2) / std::sqrt(2 * std::numbers::ln2)),
      spokes_(static_cast<int>(std::lround(2 * kTurn / spacing_))) {
  // At half its height a window is scaling · r / 2 wide.
  const double one_pixel_wide = std::log(2 / foveation.scaling / foveation.fovea) / spacing_;
  first_ring_ = std::max(0, static_cast<int>(std::ceil(one_pixel_wide - kNudge)));
  const Place corner =
      place(2 * foveation.x < width ? width : -1, 2 * foveation.y < height ? height : -1);
  rings_ = std::max(0, static_cast<int>(std::ceil(corner.ring)) + 1 - first_ring_);

  indices_.resize(std::size_t{1} * rings_ * spokes_, -1);
  const auto inside = [](double at, int length) {
    return at > -0.5 - kNudge && at < length - 0.5 + kNudge;
  };
  for (int ring = first_ring_; ring < first_ring_ + rings_; ++ring) {
    for (int spoke = 0; spoke < spokes_; ++spoke) {
      const auto [x, y] = centre({ring, spoke});
      if (inside(x, width) && inside(y, height)) slot(ring, spoke) = 0;
    }
  }
  cover_border(width, height);
  for (int at = 0; at < std::ssize(indices_); ++at) {
    if (indices_[at] < 0) continue;
    indices_[at] = count();
    windows_.push_back({first_ring_ + at / spokes_, at % spokes_});
  }
}

// In a corner, or far from a fixation outside the image, every centre may miss the image.
void FoveatedWindows::cover_border(int width, int height) {
  std::vector<Window> needed;
  const auto cover = [&](int x, int y) {
    Place at = place(x, y);
    at = {at.ring + kNudge, at.spoke + kNudge};
    bool covered = at.ring < first_ring_;
    for_neighbours(at, [&](int /*window*/, double /*weight*/) { covered = true; });
    if (covered) return;
    needed.push_back(
        {static_cast<int>(std::lround(at.ring)), static_cast<int>(std::lround(at.spoke))});
  };
  for (int x = 0; x < width; ++x) {
    for (const int y : {0, height - 1}) cover(x, y);
  }
  for (int y = 0; y < height; ++y) {
    for (const int x : {0, width - 1}) cover(x, y);
  }
  for (const Window window : needed) slot(window.ring, window.spoke % spokes_) = 0;
}

int& FoveatedWindows::slot(int ring, int spoke) {
  return indices_[(ring - first_ring_) * spokes_ + spoke];
}

int FoveatedWindows::index(int ring, int spoke) const {
  if (ring < first_ring_ || ring >= first_ring_ + rings_) return -1;
  return indices_[(ring - first_ring_) * spokes_ + (spoke % spokes_ + spokes_) % spokes_];
}

double FoveatedWindows::radius(double ring) const {
  return foveation_.fovea * std::exp(ring * spacing_);
}

FoveatedWindows::Place FoveatedWindows::place(double x, double y) const {
  const double across = x - foveation_.x;
  const double down = y - foveation_.y;
  const double distance = std::max(std::sqrt(across * across + down * down), 0.5);
  const double turns = std::atan2(down, across) / kTurn;
  return {std::log(distance / foveation_.fovea) / spacing_,
          (turns < 0 ? turns + 1 : turns) * spokes_};
}

FoveatedWindows::Point FoveatedWindows::centre(Window window) const {
  const double angle = kTurn * window.spoke / spokes_;
  const double distance = radius(window.ring);
  return {foveation_.x + distance * std::cos(angle), foveation_.y + distance * std::sin(angle)};
}

}  // namespace lowdim
