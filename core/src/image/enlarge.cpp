#include "image/enlarge.h"

#include <algorithm>

namespace lowdim {
namespace {

// The two samples between whose centres a pixel lies.
struct Between {
  int before;
  int after;
  float fraction;

  Between(int pixel, int factor, int samples) {
    const double position = std::clamp((pixel + 0.5) / factor - 0.5, 0.0, samples - 1.0);
    before = static_cast<int>(position);
    after = std::min(before + 1, samples - 1);
    fraction = static_cast<float>(position - before);
  }

  float mix(float first, float second) const { return first + fraction * (second - first); }
};

}  // namespace

void enlarge_row(const Image& image, int down, int across, int row, std::span<float> result,
                 float* work) {
  const Between y(row, down, image.height);
  for (int x = 0; x < image.width; ++x)
    work[x] = y.mix(image.at(y.before, x), image.at(y.after, x));
  for (int column = 0; column < std::ssize(result); ++column) {
    const Between x(column, across, image.width);
    result[column] = x.mix(work[x.before], work[x.after]);
  }
}

}  // namespace lowdim
