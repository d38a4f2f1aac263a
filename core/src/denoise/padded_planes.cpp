#include "denoise/padded_planes.h"

#include "image/enlarge.h"

namespace lowdim {
namespace {

float mean_under(const PaddedPlanes& planes, int channel, int y, int x) {
  const float* upper = planes.row(channel, 2 * y);
  const float* lower = planes.row(channel, std::min(2 * y + 1, planes.height() - 1));
  const int right = std::min(2 * x + 1, planes.width() - 1);
  return (upper[2 * x] + upper[right] + lower[2 * x] + lower[right]) / 4;
}

}  // namespace

void add_enlarged(Compute& compute, const Image& image, int down, int across, int channel,
                  PaddedPlanes& planes) {
  compute.for_each(planes.height(), image.width + planes.width(), [&](int row, float* scratch) {
    const std::span line(scratch + image.width, planes.width());
    enlarge_row(image, down, across, row, line, scratch);
    float* values = planes.row(channel, row);
    std::ranges::transform(line, std::span(values, line.size()), values, std::plus());
  });
}

PaddedPlanes halved(const PaddedPlanes& planes) {
  PaddedPlanes half(planes.channels(), ceil_div(planes.height(), 2), ceil_div(planes.width(), 2));
  for (int channel = 0; channel < half.channels(); ++channel) {
    for (int y = 0; y < half.height(); ++y) {
      for (int x = 0; x < half.width(); ++x) {
        half.row(channel, y)[x] = mean_under(planes, channel, y, x);
      }
    }
  }
  return half;
}

void replace_coarse_part(Compute& compute, const PaddedPlanes& half, int channel,
                         PaddedPlanes& planes) {
  Image change(half.width(), half.height());
  compute.for_each(half.height(), 0, [&](int y, float* /*scratch*/) {
    for (int x = 0; x < half.width(); ++x) {
      change.at(y, x) = half.row(channel, y)[x] - mean_under(planes, channel, y, x);
    }
  });
  add_enlarged(compute, change, 2, 2, channel, planes);
}

}  // namespace lowdim
