#include "compute/tiling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compute/fft.h"

namespace lowdim {
namespace {

// Along one axis. Pieces begin on multiples of `unit`, and the last takes all that is left.
struct Cuts {
  int count;
  int pitch;
};

Cuts cut(int length, int size, int kernel, int unit) {
  const int valid = size - kernel + 1;
  if (length <= valid) return {1, length};
  const int most = valid / unit * unit;
  if (most <= 0) return {0, 0};
  const int count = 1 + ceil_div(length - valid, most);
  return {count, std::min(most, round_up(ceil_div(length, count), unit))};
}

// A transform and the copies around it take about this many cycles for each sample.
double cycles(int size) { return 7 + std::log2(size) + (size % 5 == 0 || size % 9 == 0 ? 1 : 0); }

// Two tiles of this many samples, and a kernel's spectrum going by, fit a 512 kB cache.
constexpr double kCachedSamples = 20'000;

}  // namespace

Tiling::Tiling(const Shape& shape, int lanes) {
  double least_cost = std::numeric_limits<double>::infinity();
  for (const int tall : Fft::kFastestSizes) {
    for (const int wide : Fft::kFastestSizes) {
      const double count = 1.0 * shape.inputs * cut(shape.rows, tall, shape.kernel, 1).count *
                           cut(shape.columns, wide, shape.kernel, lanes).count;
      // Two threads take as long over an odd number of tiles as over one more.
      const double rounds = std::ceil(count / 4);
      const double cost = rounds * tall * wide * (cycles(tall) + cycles(wide)) *
                          std::pow(std::max(1.0, tall * wide / kCachedSamples), 0.3);
      if (count > 0 && cost < least_cost) {
        least_cost = cost;
        height = tall;
        width = wide;
      }
    }
  }

  const Cuts down = cut(shape.rows, height, shape.kernel, 1);
  const Cuts across = cut(shape.columns, width, shape.kernel, lanes);
  pieces_down = down.count;
  pieces_across = across.count;
  for (int plane = 0; plane < shape.inputs; ++plane) {
    for (int i = 0; i < down.count; ++i) {
      for (int j = 0; j < across.count; ++j) {
        const int rows = i + 1 < down.count ? down.pitch : shape.rows - i * down.pitch;
        const int columns = j + 1 < across.count ? across.pitch : shape.columns - j * across.pitch;
        pieces.push_back(
            {plane, i * down.pitch, rows, j * across.pitch / lanes, ceil_div(columns, lanes)});
      }
    }
  }
  pieces.resize(round_up(pieces.size(), 2));
}

}  // namespace lowdim
