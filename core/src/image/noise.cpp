#include "image/noise.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "compute/border.h"
#include "compute/fft.h"
#include "image/fourier.h"
#include "image/transform.h"

namespace lowdim {
namespace {

double root_mean_square(std::span<const float> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   static_cast<double>(values.size()));
}

}  // namespace

Image with_random_phases(Image image, Random& random) {
  const Size size{image.width, image.height};
  // A real noise has phases that are odd in frequency, which keeps the result real.
  std::vector<float> noise(image.pixels());
  random.fill_normal(noise);
  ComplexGrid turns = fourier_transform(ComplexGrid(noise.begin(), noise.end()), size, false);
  turns[0] = 1;  // keeps the mean
  for (auto& turn : turns) {
    turn = std::polar(1 / static_cast<float>(image.pixels()), std::arg(turn));
  }
  for (int channel = 0; channel < image.channels; ++channel) {
    const std::span plane = image.plane(channel);
    ComplexGrid spectrum = fourier_transform(ComplexGrid(plane.begin(), plane.end()), size, false);
    std::ranges::transform(spectrum, turns, spectrum.begin(), std::multiplies());
    std::ranges::transform(fourier_transform(spectrum, size, true), plane.begin(),
                           [](std::complex<float> value) { return value.real(); });
  }
  image.depth = Depth::kFloat;
  return image;
}

Image matched_noise(const Image& image, Random& random) {
  Image padded(Fft::next_fast_size(image.width), Fft::next_fast_size(image.height), image.channels);
  padded.linear = image.linear;
  const AxisSources rows = mirrored_axis(image.height, 0, padded.height);
  const AxisSources columns = mirrored_axis(image.width, 0, padded.width);
  auto value = padded.values.begin();
  for (int channel = 0; channel < image.channels; ++channel) {
    for (const int row : rows) {
      for (const int column : columns) *value++ = image.at(row, column, channel);
    }
  }
  return crop(with_random_phases(std::move(padded), random), {0, 0, image.width, image.height});
}

Image with_white_noise(Image image, double deviation, Random& random) {
  std::vector<float> noise(image.values.size());
  random.fill_normal(noise);
  const auto gain = static_cast<float>(deviation / root_mean_square(noise));
  std::ranges::transform(image.values, noise, image.values.begin(),
                         [&](float value, float draw) { return value + gain * draw; });
  image.depth = Depth::kFloat;
  return image;
}

Image noise_of_equal_error(const Image& original, const Image& other, Random& random) {
  return with_white_noise(original, root_mean_square(difference(other, original).values), random);
}

Image difference(Image image, const Image& other) {
  std::ranges::transform(image.values, other.values, image.values.begin(), std::minus());
  image.depth = Depth::kFloat;
  return image;
}

}  // namespace lowdim
