#pragma once

#include <vector>

namespace lowdim {

// Lengths are in pixels, and the centre of the top left pixel is at (0, 0).
struct Foveation {
  double scaling;  // a window's length at half its height, over its distance from the fixation
  double x;        // the fixation
  double y;
  double fovea;  // the radius of ring 0

  // The same windows, on the image halved.
  Foveation halved() const { return {scaling, (x - 0.5) / 2, (y - 0.5) / 2, fovea / 2}; }
};

// Windows that grow with their distance r from the fixation (Freeman and Simoncelli, 2011). They
// are Gaussians of σ = 1 on the whole numbers of the log-polar plane
//
//   ring = log(r / fovea) / spacing        spoke = angle · spokes / 2π
//
// and half as wide as they are long. Those narrower than a pixel are left out. So are those that
// are centred outside the image, unless a pixel has no other near it.
class FoveatedWindows {
 public:
  struct Window {
    int ring;
    int spoke;
  };
  struct Place {
    double ring;
    double spoke;  // from 0 to spokes()
  };
  struct Point {
    double x;
    double y;
  };

  FoveatedWindows(const Foveation& foveation, int width, int height);

  // By ring, and in a ring by spoke.
  const std::vector<Window>& windows() const { return windows_; }
  int count() const { return static_cast<int>(windows_.size()); }

  // In windows(), or −1. The spoke may go round any number of times.
  int index(int ring, int spoke) const;

  double spacing() const { return spacing_; }
  int spokes() const { return spokes_; }
  double radius(double ring) const;

  // No window is centred nearer to the fixation.
  double inner_radius() const { return radius(first_ring_); }

  Place place(double x, double y) const;
  Point centre(Window window) const;

  // Calls visit(index, weight) for those of the four windows round a place that exist, with the
  // weights of linear interpolation. A pixel has at least one, unless count() is zero or, at a
  // coarser scale, the pixel lies within inner_radius().
  template <class Visit>
  void for_neighbours(Place place, const Visit& visit) const {
    const double ring = place.ring > first_ring_ ? place.ring : first_ring_;
    const int inner = static_cast<int>(ring);
    const int before = static_cast<int>(place.spoke);
    for (int out = 0; out < 2; ++out) {
      for (int round = 0; round < 2; ++round) {
        const int window = index(inner + out, before + round);
        if (window < 0) continue;
        visit(window, (out == 1 ? ring - inner : 1 - (ring - inner)) *
                          (round == 1 ? place.spoke - before : 1 - (place.spoke - before)));
      }
    }
  }

 private:
  int& slot(int ring, int spoke);
  void cover_border(int width, int height);

  Foveation foveation_;
  double spacing_;
  int spokes_;
  int first_ring_;
  int rings_;
  std::vector<int> indices_;  // of each ring from the first, and each spoke
  std::vector<Window> windows_;
};

}  // namespace lowdim
