#include "texture/texture_model.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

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

// Of a principal component, over the first's. Below it there is only the rounding of a tinted grey.
constexpr double kLeastDeviation = 0.01;

// The source's spectrum is measured at the first scale with no more pixels than this.
constexpr std::size_t kMostSpectrumPixels = 1024 * 1024;

// An eigenvector's sign is free. Textures that are mixed should agree on it, so it is made to point
// towards white, red and green, in turn.
constexpr double kUsualAxes[3][3] = {{1, 1, 1}, {1, 0, -1}, {-1, 2, -1}};

std::vector<float> to_working(const Image& image, bool to_mix, TextureModel& model) {
  const int colours = image.channels;
  const auto pixels = as_rows(std::span(image.values), colours);
  const auto centred = [&](int c) { return pixels.col(c).cast<double>().array() - model.mean[c]; };
  for (int c = 0; c < colours; ++c) model.mean[c] = pixels.col(c).cast<double>().mean();
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solved(MatrixXd::NullaryExpr(
      colours, colours, [&](int i, int j) { return (centred(i) * centred(j)).mean(); }));
  const auto deviation = [&](int k) {
    return std::sqrt(std::max(solved.eigenvalues()(colours - 1 - k), 0.0));
  };
  if (!(deviation(0) > 1e-6 * std::max(-model.least, model.greatest))) {
    throw Error("the image is flat, and so has no texture");
  }
  std::vector<float> working;
  for (int k = 0; k < colours; ++k) {
    const bool varies = deviation(k) > kLeastDeviation * deviation(0);
    if (!varies && !to_mix) break;
    model.channels = k + 1;
    working.resize(model.channels * image.pixels());
    const std::span channel = std::span(working).last(image.pixels());
    if (varies) {
      const double* axis = solved.eigenvectors().col(colours - 1 - k).data();
      const double sign =
          std::copysign(1, std::inner_product(axis, axis + colours, kUsualAxes[k], 0.0));
      for (int c = 0; c < colours; ++c) {
        model.colouring[3 * k + c] = sign * axis[c] * deviation(k);
        as_rows(channel, 1).col(0).array() +=
            (sign * axis[c] / deviation(k) * centred(c)).cast<float>();
      }
      model.gains[k] = static_cast<float>(std::sqrt(deviation(k) / deviation(0)));
    } else {
      // It is never seen, but needs statistics: those of the first channel in another place.
      const std::span first = std::span(working).first(image.pixels());
      std::ranges::rotate_copy(first, first.begin() + image.height * k / 3 * image.width,
                               channel.begin());
    }
    model.least_working[k] = std::ranges::min(channel);
    model.greatest_working[k] = std::ranges::max(channel);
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
  Image image(columns, rows, colours, depth);
  auto pixels = as_rows(std::span(image.values), colours);
  for (int c = 0; c < colours; ++c) {
    pixels.col(c).setConstant(static_cast<float>(mean[c]));
    for (int k = 0; k < channels; ++k) {
      pixels.col(c) += static_cast<float>(colouring[3 * k + c]) * as_rows(working, channels).col(k);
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
                             std::optional<int> scales, bool to_mix) {
  const int count =
      check_texture_source(compute, banks, image.width, image.height, image.channels, scales);
  const ImageStatistics range = statistics(image);
  if (!std::isfinite(range.deviation)) throw Error("the image holds NaN or infinity");
  TextureModel model{.banks = of_unit_energy(banks),
                     .scales = {},
                     .spectrum = {},
                     .colours = image.channels,
                     .width = image.width,
                     .height = image.height,
                     .least = range.least,
                     .greatest = range.greatest,
                     .depth = image.depth};
  std::vector<float> pixels = to_working(image, to_mix, model);
  MapLayout layout{image.width, image.height, model.channels, {}};
  for (int scale = 0; scale < count; ++scale, layout = halved(layout)) {
    ScaleOperator scale_operator(compute, model.banks, layout, model.gains);
    const std::span first = std::span(pixels).first(pixels.size() / model.channels);
    model.scales.push_back({scale_operator.measure(pixels), pixel_quantiles(pixels, model.channels),
                            find_line_shifts(first, {layout.width, layout.height})});
    if (model.spectrum.power.values.empty() &&
        (first.size() <= kMostSpectrumPixels || scale + 1 == count)) {
      model.spectrum = measure_spectrum(first, {layout.width, layout.height}, scale);
    }
    pixels.assign(scale_operator.half().begin(), scale_operator.half().end());
  }
  return model;
}

TextureModel mix_textures(const TextureModel& from, const TextureModel& to, double share) {
  TextureModel model = from;
  model.scales.resize(std::min(from.scales.size(), to.scales.size()));
  for (std::size_t i = 0; i < model.scales.size(); ++i) {
    auto& [moments, quantiles, lines] = model.scales[i];
    const TextureModel::Scale& other = to.scales[i];
    move_towards(moments.responses, other.moments.responses, share);
    move_towards(moments.means, other.moments.means, share);
    move_towards(moments.stacked, other.moments.stacked, share);
    move_towards(quantiles, other.quantiles, share);
    if (share > 0.5) lines = other.lines;
    for (LineShift& shift : lines) shift.weight *= std::pow(1 - 2 * share, 4);
  }
  // Two lattices make no third, so the nearer source's order is kept, and fades towards the middle.
  model.spectrum = (share < 0.5 ? from : to).spectrum;
  for (auto& wave : model.spectrum.waves)
    wave.amplitude *= static_cast<float>(std::abs(1 - 2 * share));
  move_towards(model.gains, to.gains, share);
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
