#include "views/local_correlation.h"

#include <doctest/doctest.h>

#include <cmath>

#include "image/noise.h"
#include "model/model_files.h"
#include "views/histogram.h"
#include "views/map_window.h"

namespace lowdim {
namespace {

// Stripes whose brightness changes along (3, 2), on an oblong of prime sides.
Image stripes() {
  Image image(61, 47);
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      image.at(row, column) =
          0.5F + 0.3F * std::sin(0.3F * static_cast<float>(3 * column + 2 * row));
    }
  }
  return image;
}

TEST_CASE("a window's responses have the covariance that the map holds") {
  Compute compute(1);
  Random random(1);
  const Image image = with_white_noise(stripes(), 0.03, random);
  const FilterBank bank = phase_scrambled(derivative_pair(), random);
  const CovarianceMap map = analyze(compute, image, bank, {9, 2});
  const MapWindow window = window_at(map, 20, 31);
  const std::vector<Image> responses = filter_responses(image, bank);
  const std::vector<float> first = values_under(responses[0], window.area);
  const std::vector<float> second = values_under(responses[1], window.area);
  double product = 0;
  double total = 0;
  for (std::size_t i = 0; const float weight : window_weights(9)) {
    product += weight * first[i] * second[i];
    total += weight;
    ++i;
  }
  CHECK(product / total ==
        doctest::Approx(map.matrices.at(window.cell, 0, 1)).scale(0).epsilon(1e-4));
  CHECK(window.eigenvalues[0] + window.eigenvalues[1] ==
        doctest::Approx(window.matrix.at(0, 0) + window.matrix.at(1, 1)).scale(0));
}

TEST_CASE("stripes are locally correlated, white noise is not, and a flat image has no say") {
  Compute compute(1);
  Random random(2);
  const auto magnitudes = [&](const Image& image) {
    return local_correlation(analyze(compute, image, derivative_pair(), {16, 2})).magnitudes;
  };
  Image flat = stripes();
  flat.values.assign(flat.values.size(), 0.5F);
  // Away from the border, where mirroring turns them.
  const Image correlation =
      local_correlation(analyze(compute, stripes(), derivative_pair(), {16, 2})).picture;
  CHECK(statistics(crop(correlation, {6, 6, 18, 11})).least > 0.999);
  CHECK(quantile(magnitudes(with_white_noise(flat, 0.1, random)), 0.5) < 0.3);
  CHECK(magnitudes(flat).empty());
}

TEST_CASE("a map's ellipses lie across stripes") {
  Compute compute(1);
  const Image ellipses =
      gradient_covariances(analyze(compute, stripes(), builtin_bank(12), {16, 4}));
  const double angle =
      std::atan2(2 * ellipses.at(6, 7, 1), ellipses.at(6, 7, 0) - ellipses.at(6, 7, 2)) / 2;
  CHECK(std::abs(angle - std::atan2(2, 3)) < 0.3);
}

TEST_CASE("the noises keep what they are said to keep") {
  Random random(3);
  const Image image = stripes();
  const Image noise = with_random_phases(image, random);
  CHECK(relative_error(noise, image) > 0.05);
  CHECK(statistics(noise).mean == doctest::Approx(statistics(image).mean).scale(0).epsilon(1e-4));
  CHECK(statistics(noise).deviation ==
        doctest::Approx(statistics(image).deviation).scale(0).epsilon(1e-4));
  CHECK(relative_error(noise_of_equal_error(image, noise, random), image) ==
        doctest::Approx(relative_error(noise, image)).scale(0).epsilon(1e-4));
  CHECK(matched_noise(image, random).pixels() == image.pixels());
}

TEST_CASE("a histogram holds both its ends, and nothing outside them") {
  const std::vector<float> values{0, 0.4F, 1, 2};
  CHECK(histogram(values, 0, 1, 2) == std::vector{0.5F, 0.25F});
}

}  // namespace
}  // namespace lowdim
