// Denoising, restoring JPEG files, and coarse maps.
#include <doctest/doctest.h>

#include <Eigen/Eigenvalues>

#include "denoise/denoiser.h"
#include "denoise/restorer.h"
#include "image/transform.h"
#include "io/jpeg.h"
#include "lowdim/error.h"
#include "model/edits.h"
#include "model/model_files.h"
#include "samples.h"

namespace lowdim::test {
namespace {

Image with_noise(Image image, float deviation) {
  const std::vector<float> noise = normal(image.values.size(), 5, deviation);
  std::ranges::transform(image.values, noise, image.values.begin(), std::plus());
  return image;
}

Image denoise(Compute& compute, const Image& image, std::optional<double> sigma) {
  DenoiseOptions options;
  options.sigma = sigma;
  Denoiser denoising(compute, image, options);
  denoising.run();
  CHECK(denoising.stop_reason() == StopReason::kFinished);
  return denoising.image();
}

PaddedPlanes planes_of(const Image& image) {
  PaddedPlanes planes(image.channels, image.height, image.width);
  for (int channel = 0; channel < image.channels; ++channel) {
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) planes.row(channel, y)[x] = image.at(y, x, channel);
    }
  }
  return planes;
}

// Shrinkage's slow twin, with true eigenvectors, for an image that one search covers.
std::vector<double> plain_shrinkage(const ShrinkagePass& pass, const Image& noisy,
                                    const Image& guide) {
  using Eigen::MatrixXd;
  using Eigen::VectorXd;
  const int p = pass.patch;
  const int n = p * p;
  const int span = noisy.width - p + 1;
  const auto patch = [&](const Image& image, int corner) -> VectorXd {
    return VectorXd::NullaryExpr(
        n, [&](int i) { return double{image.at(corner / span + i / p, corner % span + i % p)}; });
  };
  const auto on_grid = [&](int at) { return at % pass.stride == 0 || at == span - 1; };
  std::vector<double> sums(noisy.pixels());
  std::vector<double> weights(noisy.pixels());
  for (int reference = 0; reference < span * span; ++reference) {
    if (!on_grid(reference / span) || !on_grid(reference % span)) continue;
    std::vector<std::pair<double, int>> nearest(std::size_t{1} * span * span);
    for (int i = 0; i < span * span; ++i)
      nearest[i] = {(patch(guide, i) - patch(guide, reference)).norm(), i};
    std::ranges::sort(nearest);
    MatrixXd x(n, pass.members);
    MatrixXd y(n, pass.members);
    for (int i = 0; i < pass.members; ++i) {
      x.col(i) = patch(guide, nearest[i].second);
      y.col(i) = patch(noisy, nearest[i].second);
    }
    const VectorXd guide_mean = x.rowwise().mean();
    VectorXd mean = y.rowwise().mean();
    x.colwise() -= guide_mean;
    y.colwise() -= mean;
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(x * x.transpose() / (pass.members - 1));
    const Eigen::ArrayXd values = solver.eigenvalues().array() / pass.strength;
    Eigen::ArrayXd odds = values;
    double weight = 1;
    if (pass.rule == ShrinkagePass::Rule::kThreshold) {
      odds = (values / std::pow(1 + std::sqrt(1.0 * n / pass.members), 2)).pow(pass.sharpness);
      const double detail = pass.members * (mean.array() - mean.mean()).square().mean();
      mean = mean.mean() +
             (mean.array() - mean.mean()) * std::max(0.0, 1 - pass.mean_strength / detail);
    } else {
      weight = std::pow(1 + values.mean(), -0.75);
      const double detail = pass.members * (guide_mean.array() - guide_mean.mean()).square().mean();
      mean = mean.mean() + (mean.array() - mean.mean()) * detail / (detail + pass.mean_strength);
    }
    if (solver.eigenvalues().mean() < pass.flat) {
      odds.setZero();
      weight = 1;
    }
    const MatrixXd& v = solver.eigenvectors();
    const MatrixXd estimates = v * (odds / (1 + odds)).matrix().asDiagonal() * v.transpose() * y;
    const auto square = [&](int t) { return std::pow(2.0 * t / (p - 1) - 1, 2); };
    for (int member = 0; member < pass.members; ++member) {
      for (int i = 0; i < n; ++i) {
        const int corner = nearest[member].second;
        const int at = (corner / span + i / p) * noisy.width + corner % span + i % p;
        const double share = weight * std::exp(-(square(i / p) + square(i % p)) / 2);
        sums[at] += share * (estimates(i, member) + mean(i));
        weights[at] += share;
      }
    }
  }
  std::ranges::transform(sums, weights, sums.begin(), std::divides());
  return sums;
}

}  // namespace

TEST_CASE("both rules of shrinkage agree with an eigendecomposition") {
  Image guide = leaves(23, 23);
  for (float& value : guide.values) value *= 20;
  guide = with_noise(guide, 0.3F);
  const Image noisy = with_noise(guide, 0.7F);
  using enum ShrinkagePass::Rule;
  for (const ShrinkagePass& pass :
       {ShrinkagePass{kThreshold, 8, 48, 5}, ShrinkagePass{kThreshold, 5, 16, 5, 32, 0.5F, 4},
        ShrinkagePass{kWiener, 4, 32, 4, 32, 1.2F, 8, 0.5F},
        ShrinkagePass{kWiener, 7, 32, 5, 32, 1, 8, 1, 2}}) {
    const Image& likeness = pass.rule == kWiener ? guide : noisy;
    const std::vector<double> expected = plain_shrinkage(pass, noisy, likeness);
    const PaddedPlanes noisy_planes = planes_of(noisy);
    const PaddedPlanes guide_planes = planes_of(likeness);
    for (const Simd& simd : available_simd()) {
      INFO(std::string(simd.name), " patch ", pass.patch);
      Compute compute(1, simd.name);
      const BrightnessCurve even;
      Shrinkage shrinkage(compute, pass, 0, {noisy_planes, guide_planes, guide_planes, even});
      while (!shrinkage.done()) shrinkage.step();
      const PaddedPlanes result = shrinkage.finish();
      std::vector<float> actual;
      for (int y = 0; y < 23; ++y)
        actual.insert(actual.end(), result.row(0, y), result.row(0, y) + 23);
      // Patches whose distances agree to 11 bits may change places.
      CHECK(worst_error(actual, expected) < 3e-3);
    }
  }
}

TEST_CASE("denoising helps at any strength, scale and size, with the same bits on any threads") {
  Compute one(1);
  Compute five(5);
  for (const int channels : {1, 3}) {
    for (const float sigma : {5.0F, 25.0F, 80.0F}) {
      const Image clean = leaves(131, 67, channels);
      const Image noisy = with_noise(clean, sigma / 255);
      const Image result = denoise(one, noisy, sigma);
      CHECK(relative_error(result, clean) <
            (sigma < 10 ? 0.85 : 0.55) * relative_error(noisy, clean));
      CHECK(denoise(five, noisy, sigma).values == result.values);
    }
  }
  Image noisy = with_noise(leaves(40, 40), 0.05F);
  const Image expected = denoise(one, noisy, {});
  for (float& value : noisy.values) value = 3000 * value - 100;
  Image rescaled = denoise(one, noisy, {});
  for (float& value : rescaled.values) value = (value + 100) / 3000;
  CHECK(relative_error(rescaled, expected) < 2e-3);
  for (const auto& [width, height] : {std::pair{1, 1}, {8, 8}, {3, 70}}) {
    const Image tiny = with_noise(Image(width, height), 0.1F);
    CHECK(statistics(denoise(one, tiny, 25)).deviation <= statistics(tiny).deviation);
  }
}

TEST_CASE("an image without noise stays as it is") {
  Compute compute(1);
  Image drawing(50, 50);
  std::fill_n(drawing.values.begin() + 620, 333, 1.0F);
  CHECK(denoise(compute, drawing, {}).values == drawing.values);
  CHECK(denoise(compute, Image(30, 30), 25).values == Image(30, 30).values);
  const Image image = leaves(50, 50);
  CHECK(denoise(compute, image, 0).values == image.values);
  CHECK(worst_error(denoise(compute, image, 0.01).values, image.values) < 2e-3);
}

TEST_CASE("the noise is estimated, also beside a painted border") {
  Compute compute(1);
  const auto estimate_noise = [&](const Image& image) {
    return Denoiser(compute, image, {}).sigma() / 255;
  };
  for (const float deviation : {0.04F, 0.1F, 0.2F}) {
    Image noisy = with_noise(leaves(256, 256), deviation);
    CHECK(estimate_noise(noisy) / deviation == doctest::Approx(1.05).scale(0).epsilon(0.05));
    std::fill_n(noisy.values.begin(), 256 * 60, 0.5F);
    CHECK(estimate_noise(noisy) / deviation == doctest::Approx(1.05).scale(0).epsilon(0.08));
  }
}

TEST_CASE("noise that a file clipped does not lighten the shadows") {
  Compute compute(2);
  Image dark(80, 80);
  std::ranges::fill(dark.values, 0.03F);
  Image noisy = with_noise(dark, 0.1F);
  quantize(noisy, Depth::k8);
  CHECK(statistics(noisy).mean > 0.05);
  CHECK(std::abs(statistics(denoise(compute, noisy, 25.5)).mean - 0.03) < 0.004);
}

TEST_CASE("a restored JPEG starts as the usual decoding, and ends nearer the original") {
  Compute compute(2);
  for (const int channels : {1, 3}) {
    for (const int quality : {10, 50, 95}) {
      Image original = leaves(77, 59, channels);
      quantize(original, Depth::k8);
      const Bytes file = encode_jpeg(original, quality);
      const Image usual = decode_jpeg(file, {});
      Restorer restoration(compute, file, {});
      CHECK(relative_error(restoration.image(), usual) < 0.005);
      restoration.run();
      CHECK(relative_error(restoration.image(), original) < 0.97 * relative_error(usual, original));
    }
  }
  CHECK_THROWS_WITH_AS(Restorer(compute, Bytes{'P', '5'}, {}), doctest::Contains("denoise"), Error);
}

TEST_CASE("a coarser map is smaller and further from the map") {
  Compute compute(2);
  const Image image = leaves(75, 50);
  double last_bits = INFINITY;
  double last_mismatch = 0;
  for (const double step : {1e-6, 1e-3, 0.05}) {
    CovarianceMap map = analyze(compute, image, builtin_bank(4), {8, 2});
    quantize_map(compute, map, step);
    const double mismatch = map_mismatch(compute, image, map);
    CHECK(bits_per_pixel(map).value() < last_bits);
    CHECK(mismatch > last_mismatch);
    if (step == 1e-6) CHECK(mismatch < 1e-3);
    last_bits = *bits_per_pixel(map);
    last_mismatch = mismatch;
  }
  CHECK(last_bits < 3);
}

}  // namespace lowdim::test
