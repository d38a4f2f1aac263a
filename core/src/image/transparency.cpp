#include "image/transparency.h"

#include <algorithm>
#include <cstdint>

namespace lowdim {
namespace {

// Whether nine in ten hidden pixels equal the hidden one before them, as those of a picture do not.
bool hides_a_blank(const Image& image) {
  std::size_t hidden = 0;
  std::size_t repeats = 0;
  for (std::size_t at = 0, last = 0; at < image.alpha.size(); ++at) {
    if (image.alpha[at] > 0) continue;
    repeats += hidden++ == 0 || image.values[at] == image.values[last] ? 1 : 0;
    last = at;
  }
  return hidden > 0 && 10 * repeats >= 9 * hidden;
}

}  // namespace

// Each hidden pixel takes the mean of its neighbours that are nearer to the visible ones, ring
// after ring.
void fill_hidden_pixels(Image& image) {
  if (!hides_a_blank(image)) return;
  constexpr int kUnreached = -1;
  std::vector<int> ring(image.pixels(), kUnreached);
  std::vector<int> queue;
  for (int at = 0; at < std::ssize(ring); ++at) {
    if (image.alpha[at] <= 0) continue;
    ring[at] = 0;
    queue.push_back(at);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int at = queue[next];
    const int row = at / image.width;
    const int column = at % image.width;
    float sums[3] = {};
    float count = 0;
    for (int y = std::max(row - 1, 0); y < std::min(row + 2, image.height); ++y) {
      for (int x = std::max(column - 1, 0); x < std::min(column + 2, image.width); ++x) {
        int& neighbour = ring[y * image.width + x];
        if (neighbour == kUnreached) {
          neighbour = ring[at] + 1;
          queue.push_back(y * image.width + x);
        }
        if (neighbour >= ring[at]) continue;
        ++count;
        for (int c = 0; c < image.channels; ++c) sums[c] += image.at(y, x, c);
      }
    }
    for (int c = 0; count > 0 && c < image.channels; ++c) image.plane(c)[at] = sums[c] / count;
  }
}

void flatten_on_white(Image& image) {
  for (int channel = 0; !image.alpha.empty() && channel < image.channels; ++channel) {
    const std::span values = image.plane(channel);
    std::ranges::transform(values, image.alpha, values.begin(), [](float value, float opacity) {
      return opacity * value + (1 - opacity);
    });
  }
  image.alpha.clear();
}

}  // namespace lowdim
