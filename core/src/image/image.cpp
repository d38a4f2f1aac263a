#include "lowdim/image.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "image/transform.h"
#include "lowdim/error.h"

namespace lowdim {

void check_image_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw Error("the image is empty: {}x{} pixels", width, height);
  if (width > kMostPixels / height) {
    throw Error("the image has {}x{} pixels, over the limit of 100 megapixels", width, height);
  }
}

void check_channels(int channels) {
  if (channels != 1 && channels != 3) {
    throw Error("the image has '{}' channels, and must have 1 or 3", channels);
  }
}

void check_image(const Image& image) {
  for_each_picture(image, [&](const Image& picture) {
    const auto [width, height, channels] =
        std::tuple(picture.width, picture.height, picture.channels);
    check_image_size(width, height);
    check_channels(channels);
    if (picture.values.size() != picture.pixels() * channels) {
      throw Error("the image has {} values, and {}x{}x{} needs {}", picture.values.size(), width,
                  height, channels, picture.pixels() * channels);
    }
    const auto fits = [&](const Image& other) {
      return other.width == width && other.height == height;
    };
    if ((!picture.alpha.empty() && picture.alpha.size() != picture.pixels()) ||
        !std::ranges::all_of(picture.more_channels, fits)) {
      throw Error("the image's alpha, or another of its channels, is not {}x{}", width, height);
    }
    for (const std::vector<float>* values : {&picture.values, &picture.alpha}) {
      const auto bad = std::ranges::find_if(*values, [](float v) { return !std::isfinite(v); });
      if (bad != values->end()) throw Error("the image holds {}", name_of_non_finite(*bad));
    }
  });
}

std::pair<float, float> range_of(const Image& image) {
  std::pair range(image.values[0], image.values[0]);
  for_each_picture(image, [&](const Image& picture) {
    if (picture.depth != image.depth) return;
    const auto [least, greatest] = std::ranges::minmax(picture.values);
    range = {std::min(range.first, least), std::max(range.second, greatest)};
  });
  return range;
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
  if (image.values.empty()) return {};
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
  if (image.values.size() != target.values.size() || image.width != target.width) {
    throw Error("images of {}x{}x{} and {}x{}x{} samples cannot be compared", image.width,
                image.height, image.channels, target.width, target.height, target.channels);
  }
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
