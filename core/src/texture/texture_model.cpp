#include "texture/texture_model.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "compute/dense.h"
#include "lowdim/error.h"
#include "texture/pixel_distribution.h"

namespace lowdim {
namespace {

using Eigen::MatrixXd;

// A row for each pixel.
template <class Float>
auto as_rows(std::span<Float> values, int channels) {
  using Matrix = std::conditional_t<std::is_const_v<Float>, const Eigen::MatrixXf, Eigen::MatrixXf>;
  return Eigen::Map<Matrix>(values.data(), std::ssize(values) / channels, channels);
}

template <class Rule>
MatrixXd with_eigenvalues(const Eigen::SelfAdjointEigenSolver<MatrixXd>& solved, const Rule& rule) {
  const MatrixXd scaled =
      solved.eigenvectors() * solved.eigenvalues().cwiseMax(0).unaryExpr(rule).asDiagonal();
  return scaled * solved.eigenvectors().transpose();
}

// Colour is whitened halfway. As it is, hue would count for too little beside brightness; whitened
// fully, its noise would count as much.
std::vector<float> to_working(const Image& image, TextureModel& model) {
  const int channels = image.channels;
  const auto pixels = as_rows(std::span(image.values), channels);
  const auto centred = [&](int c) { return pixels.col(c).cast<double>().array() - model.mean[c]; };
  for (int c = 0; c < channels; ++c) model.mean[c] = pixels.col(c).cast<double>().mean();
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solved(MatrixXd::NullaryExpr(
      channels, channels, [&](int i, int j) { return (centred(i) * centred(j)).mean(); }));
  const double largest = solved.eigenvalues().maxCoeff();
  if (!(std::sqrt(largest) > 1e-6 * std::max(-model.least, model.greatest))) {
    throw Error("the image is flat, and so has no texture");
  }
  const auto gain = [&](double variance) { return std::pow(variance * largest, 0.25); };
  const auto varies = [&](double variance) { return variance > 1e-10 * largest; };
  Eigen::Map<MatrixXd>(model.colouring.data(), channels, channels) = with_eigenvalues(
      solved, [&](double variance) { return varies(variance) ? gain(variance) : 0; });
  const MatrixXd whitening = with_eigenvalues(
      solved, [&](double variance) { return varies(variance) ? 1 / gain(variance) : 0; });

  std::vector<float> working(image.values.size());
  auto rows = as_rows(std::span(working), channels);
  for (int c = 0; c < channels; ++c) {
    for (int from = 0; from < channels; ++from) {
      rows.col(c).array() += (whitening(c, from) * centred(from)).cast<float>();
    }
    model.least_working[c] = rows.col(c).minCoeff();
    model.greatest_working[c] = rows.col(c).maxCoeff();
  }
  return working;
}

template <class Values>
void move_towards(Values& values, const Values& others, double share) {
  using Value = Values::value_type;
  std::ranges::transform(values, others, values.begin(), [&](Value value, Value other) {
    return std::lerp(value, other, static_cast<Value>(share));
  });
}

void move_towards(SymmetricMatrix& matrix, const SymmetricMatrix& other, double share) {
  if (matrix.order() == 0) return;
  const auto root = [](const SymmetricMatrix& square) {
    return with_eigenvalues(Eigen::SelfAdjointEigenSolver<MatrixXd>(to_dense(square)),
                            [](double value) { return std::sqrt(value); });
  };
  const MatrixXd between = (1 - share) * root(matrix) + share * root(other);
  matrix = to_padded(between * between.transpose());
}

}  // namespace

std::int64_t TextureModel::measurements() const {
  const ScaleMoments& moments = scales.front().moments;
  return std::ssize(scales) * (moments.responses.distinct_entries() + std::ssize(moments.means) +
                               moments.stacked.distinct_entries());
}

Image TextureModel::to_image(std::span<const float> working, int columns, int rows) const {
  Image image(columns, rows, channels, depth);
  auto pixels = as_rows(std::span(image.values), channels);
  for (int c = 0; c < channels; ++c) {
    pixels.col(c).setConstant(static_cast<float>(mean[c]));
    for (int from = 0; from < channels; ++from) {
      pixels.col(c) +=
          static_cast<float>(colouring[c * channels + from]) * as_rows(working, channels).col(from);
    }
  }
  pixels = pixels.cwiseMax(least).cwiseMin(greatest);
  return image;
}

int check_texture_source(const Compute& compute, const Banks& banks, int width, int height,
                         int channels, std::optional<int> scales) {
  const int side = std::min(width, height);
  int count = 1;
  while (count < kMostScales && side >= kUsualCoarsestSide << count) ++count;
  count = scales.value_or(count);
  if (const int needed = kLeastCoarsestSide << (count - 1); side < needed) {
    throw Error("the image has {}x{} pixels, and a texture of {} {} needs at least {}x{}", width,
                height, count, count == 1 ? "scale" : "scales", needed, needed);
  }
  compute.require_memory(ScaleOperator::bytes(banks, {width, height, channels, {}}),
                         {"crop", "max_size"});
  return count;
}

TextureModel analyze_texture(Compute& compute, const Image& image, const Banks& banks,
                             std::optional<int> scales) {
  const int count =
      check_texture_source(compute, banks, image.width, image.height, image.channels, scales);
  const ImageStatistics range = statistics(image);
  if (!std::isfinite(range.deviation)) throw Error("the image holds NaN or infinity");
  TextureModel model{.banks = of_unit_energy(banks),
                     .scales = {},
                     .channels = image.channels,
                     .width = image.width,
                     .height = image.height,
                     .least = range.least,
                     .greatest = range.greatest,
                     .depth = image.depth};
  std::vector<float> pixels = to_working(image, model);
  MapLayout layout{image.width, image.height, image.channels, {}};
  for (int scale = 0; scale < count; ++scale, layout = halved(layout)) {
    ScaleOperator scale_operator(compute, model.banks, layout);
    model.scales.push_back(
        {scale_operator.measure(pixels), pixel_quantiles(pixels, image.channels)});
    pixels.assign(scale_operator.half().begin(), scale_operator.half().end());
  }
  return model;
}

TextureModel mix_textures(const TextureModel& from, const TextureModel& to, double share) {
  TextureModel model = from;
  model.scales.resize(std::min(from.scales.size(), to.scales.size()));
  for (std::size_t i = 0; i < model.scales.size(); ++i) {
    auto& [moments, quantiles] = model.scales[i];
    const TextureModel::Scale& other = to.scales[i];
    move_towards(moments.responses, other.moments.responses, share);
    move_towards(moments.means, other.moments.means, share);
    move_towards(moments.stacked, other.moments.stacked, share);
    move_towards(quantiles, other.quantiles, share);
  }
  move_towards(model.mean, to.mean, share);
  move_towards(model.colouring, to.colouring, share);
  move_towards(model.least_working, to.least_working, share);
  move_towards(model.greatest_working, to.greatest_working, share);
  model.least = std::lerp(from.least, to.least, static_cast<float>(share));
  model.greatest = std::lerp(from.greatest, to.greatest, static_cast<float>(share));
  model.depth = std::max(from.depth, to.depth);
  return model;
}

}  // namespace lowdim
