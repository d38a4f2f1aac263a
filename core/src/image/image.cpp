#include "lowdim/image.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lowdim/error.h"

namespace lowdim {

void check_image_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw Error("the image is empty: {}x{} pixels", width, height);
  if (width > kMostPixels / height) {
    throw Error("the image has {}x{} pixels, over the limit of 100 megapixels", width, height);
  }
}

std::string_view name_of_non_finite(float value) {
  return std::isnan(value) ? "NaN" : value > 0 ? "infinity" : "-infinity";
}

Image::Image(std::int64_t columns, std::int64_t rows, int channel_count, Depth sample_depth)
    : width(static_cast<int>(columns)),
      height(static_cast<int>(rows)),
      channels(channel_count),
      depth(sample_depth) {
  check_image_size(columns, rows);
  values.resize(pixels() * channels);
}

ImageStatistics statistics(const Image& image) {
  const auto average = [&](auto of) {
    return std::transform_reduce(image.values.begin(), image.values.end(), 0.0, std::plus(), of) /
           static_cast<double>(image.values.size());
  };
  const double mean = average([](double value) { return value; });
  const double variance = average([mean](double value) { return (value - mean) * (value - mean); });
  ImageStatistics result{mean, std::sqrt(variance), image.values[0], image.values[0]};
  for (const float value : image.values) {
    result.least = std::min(result.least, value);
    result.greatest = std::max(result.greatest, value);
  }
  return result;
}

double relative_error(const Image& image, const Image& target) {
  double error = 0;
  double energy = 0;
  for (std::size_t i = 0; i < target.values.size(); ++i) {
    const double wanted = target.values[i];
    error += (image.values[i] - wanted) * (image.values[i] - wanted);
    energy += wanted * wanted;
  }
  return error == 0 ? 0 : std::sqrt(error / energy);
}

}  // namespace lowdim
