#include "texture/periodic_filters.h"

#include <Eigen/Core>
#include <algorithm>
#include <vector>

namespace lowdim {

void add_shifted(std::span<const float> from, Size size, int x, int y, float gain,
                 std::span<float> to) {
  const int across = (x % size.width + size.width) % size.width;
  const int down = (y % size.height + size.height) % size.height;
  for (std::ptrdiff_t row = 0; row < size.height; ++row) {
    const Eigen::Map<const Eigen::ArrayXf> source(&from[(row + down) % size.height * size.width],
                                                  size.width);
    Eigen::Map<Eigen::ArrayXf> target(&to[row * size.width], size.width);
    target.head(size.width - across) += gain * source.tail(size.width - across);
    target.tail(across) += gain * source.head(across);
  }
}

void add_laplacian(std::span<const float> from, Size size, std::span<float> to) {
  add_shifted(from, size, 0, 0, 4, to);
  for (const int sign : {-1, 1}) {
    add_shifted(from, size, sign, 0, -1, to);
    add_shifted(from, size, 0, sign, -1, to);
  }
}

void blur(std::span<float> pixels, Size size) {
  std::vector<float> across(pixels.size());
  for (const int x : {-1, 0, 1}) add_shifted(pixels, size, x, 0, x == 0 ? 0.5F : 0.25F, across);
  std::ranges::fill(pixels, 0.0F);
  for (const int y : {-1, 0, 1}) add_shifted(across, size, 0, y, y == 0 ? 0.5F : 0.25F, pixels);
}

}  // namespace lowdim
