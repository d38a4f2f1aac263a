#include "learning/ensemble.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "lowdim/error.h"
#include "model/filter_bank.h"

namespace lowdim {
namespace {

// Periodograms over all images. Their mean is then within a few percent at every bin.
constexpr int kMostTiles = 1024;

std::vector<float> hann(int size) {
  std::vector<float> taper(size);
  for (int t = 0; t < size; ++t) {
    taper[t] = static_cast<float>(std::pow(std::sin(std::numbers::pi * (t + 0.5) / size), 2));
  }
  return taper;
}

// The mean periodogram of up to `most_tiles` tiles, on an even grid and overlapping by up to half.
std::vector<float> mean_periodogram(const Image& image, const SquareFft& fft, int most_tiles,
                                    float* scratch) {
  const int grid = fft.grid();
  const std::vector<float> down = hann(std::min(grid, image.height));
  const std::vector<float> across = hann(std::min(grid, image.width));
  const double spacing =
      std::max(grid / 2.0, std::sqrt(static_cast<double>(image.pixels()) / most_tiles));
  const auto starts = [&](int length) {
    const int slack = std::max(0, length - grid);
    std::vector<int> result(1 + static_cast<int>(slack / spacing));
    for (int i = 0; i < std::ssize(result); ++i) {
      result[i] = static_cast<int>(slack * (i + 0.5) / static_cast<double>(result.size()));
    }
    return result;
  };
  const std::vector<int> tops = starts(image.height);
  const std::vector<int> lefts = starts(image.width);
  const auto weight = static_cast<float>(
      1 / (energy(down) * energy(across) * static_cast<double>(tops.size() * lefts.size())));

  std::vector<float> tile(static_cast<std::size_t>(grid) * grid);
  std::vector<float> spectrum(std::size_t{2} * fft.bins());
  std::vector<float> power(fft.bins());
  for (const int top : tops) {
    for (const int left : lefts) {
      for (int y = 0; y < std::ssize(down); ++y) {
        for (int x = 0; x < std::ssize(across); ++x) {
          tile[y * grid + x] = down[y] * across[x] * image.at(top + y, left + x);
        }
      }
      fft.forward(tile.data(), spectrum.data(), scratch);
      const float* imaginary = &spectrum[fft.bins()];
      for (std::size_t bin = 0; bin < power.size(); ++bin) {
        power[bin] += weight * (spectrum[bin] * spectrum[bin] + imaginary[bin] * imaginary[bin]);
      }
    }
  }
  return power;
}

}  // namespace

void check_training_image(const Image& image, int kernel) {
  // The reconstruction z needs 2K − 2 pixels of margin, and a window needs K + 15.
  if (const int side = 2 * kernel + 24; std::min(image.width, image.height) < side) {
    throw Error("the image has {}x{} pixels, and learning with kernel {} needs at least {}x{}",
                image.width, image.height, kernel, side, side);
  }
}

Ensemble::Ensemble(Compute& compute, std::vector<Image> images, int kernel)
    : images_(std::move(images)) {
  if (images_.empty()) throw Error("there is no image to learn from");
  const int count = static_cast<int>(images_.size());
  for (const Image& image : images_) check_training_image(image, kernel);

  std::vector<ImageStatistics> moments(count);
  compute.for_each(count, 0,
                   [&](int i, float* /*scratch*/) { moments[i] = statistics(images_[i]); });
  double mean = 0;
  for (const ImageStatistics& of : moments) mean += of.mean / count;
  double variance = 0;
  for (const ImageStatistics& of : moments) {
    variance += (std::pow(of.deviation, 2) + std::pow(of.mean - mean, 2)) / count;
  }
  if (!std::isfinite(variance)) throw Error("an image holds NaN or infinity");
  if (std::ranges::all_of(moments, [](const auto& of) { return of.least == of.greatest; })) {
    throw Error("every image is constant, so there is nothing to learn from");
  }
  compute.for_each(count, 0, [&](int i, float* /*scratch*/) {
    const double gain = 1 / std::sqrt(variance);
    for (float& value : images_[i].values) value = static_cast<float>(gain * (value - mean));
  });
}

int Ensemble::least_height() const {
  return std::ranges::min_element(images_, {}, &Image::height)->height;
}
int Ensemble::least_width() const {
  return std::ranges::min_element(images_, {}, &Image::width)->width;
}

void Ensemble::draw_crops(Random& random, int width, int height, std::span<float> pixels) const {
  const std::size_t crops = pixels.size() / width / height;
  const std::size_t first = random.below(static_cast<int>(images_.size()));
  float* to = pixels.data();
  for (std::size_t i = 0; i < crops; ++i) {
    const Image& image = images_[(first + i * images_.size() / crops) % images_.size()];
    const std::size_t top = random.below(image.height - height + 1);
    const int left = random.below(image.width - width + 1);
    for (int y = 0; y < height; ++y) {
      to = std::copy_n(&image.values[(top + y) * image.width + left], width, to);
    }
  }
}

std::vector<float> Ensemble::power_spectrum(Compute& compute, int grid) const {
  const SquareFft fft(compute, grid, grid);
  const int count = static_cast<int>(images_.size());
  std::vector<std::vector<float>> of_images(count);
  compute.for_each(count, fft.scratch_floats(), [&](int i, float* scratch) {
    of_images[i] = mean_periodogram(images_[i], fft, ceil_div(kMostTiles, count), scratch);
  });
  std::vector<float> power(fft.bins());
  for (const std::vector<float>& of_image : of_images) {
    for (int bin = 0; bin < fft.bins(); ++bin)
      power[bin] += of_image[bin] / static_cast<float>(count);
  }
  return power;
}

}  // namespace lowdim
