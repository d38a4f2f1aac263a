#include "model/covariance_map.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/eigenvalues.h"
#include "compute/field_distance.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

// A map holds squares of responses as 32-bit floats, and its small entries matter.
void check_magnitude(const MapSource& source, const Banks& banks) {
  const double peak = source.greatest + source.offset;
  const double response = peak * gain(banks);
  if (peak != 0 && !(response > 1e-12 && response < 1e12)) {
    throw Error(
        "the image's values reach {:g} and its responses about {:g}; a map holds 1e-12 to 1e12, so "
        "rescale the image",
        peak, response);
  }
}

}  // namespace

void require_map_memory(const Compute& compute, const Banks& banks, const MapLayout& layout) {
  compute.require_memory(MapStack::bytes(banks, layout) + 8.0 * layout.values(),
                         "lower it with --max-size, --grey or a larger --stride");
}

MatrixField matrices_like(Compute& compute, const Image& image, const CovarianceMap& map) {
  const MapLayout layout = map.layout();
  require_map_memory(compute, map.banks, layout);
  MapStack stack(compute, map.banks, layout, map.source.greatest + map.source.offset);
  std::vector<float> lifted;
  if (map.source.offset != 0) lifted = image.values;
  for (float& value : lifted) value += map.source.offset;
  MatrixField matrices(MapStack::field(map.banks, layout));
  stack.compute_map(lifted.empty() ? image.values : lifted, matrices);
  return matrices;
}

CovarianceMap analyze(Compute& compute, const Image& image, const Banks& banks,
                      const MapSettings& settings) {
  if (std::min(image.width, image.height) < kSmallestImage) {
    throw Error("the image has {}x{} pixels, and a map needs at least {}x{}", image.width,
                image.height, kSmallestImage, kSmallestImage);
  }
  const auto [mean, deviation, least, greatest] = statistics(image);
  if (!std::isfinite(deviation)) throw Error("the image holds NaN or infinity");
  // A tenth of the range keeps the darkest places clear of zero, where the sign is lost.
  const float offset = least < 0 ? 0.1F * (greatest - least) - least : 0;
  CovarianceMap map{
      banks,
      settings,
      {image.width, image.height, image.channels, image.depth, mean, least, greatest, offset},
      {},
      {}};
  map.source.profile = image.profile;
  check_magnitude(map.source, banks);
  map.matrices = matrices_like(compute, image, map);
  return map;
}

double map_scale(const MatrixField& matrices) {
  const MatrixField::Shape& shape = matrices.shape();
  double trace = 0;
  for (int i = 0; i < shape.order; ++i) {
    const float* variances = matrices.plane(shape.entry(i, i));
    trace = std::accumulate(variances, variances + shape.cells(), trace);
  }
  return trace > 0 ? 2 * std::sqrt(trace / shape.cells()) : 1;  // any scale suits a black image
}

MatrixField matrix_power(Compute& compute, const MatrixField& matrices, double power,
                         double floor) {
  MatrixField result(matrices.shape());
  const auto raise = [power = static_cast<float>(power), floor = static_cast<float>(floor)](
                         int /*cell*/, std::span<float> eigenvalues) {
    for (float& value : eigenvalues) value = std::pow(std::max(value, 0.0F) + floor, power);
    return 0.0;
  };
  apply_to_eigenvalues(compute, matrices, raise, &result);
  return result;
}

MapMismatch::MapMismatch(Compute& compute, const MatrixField& target)
    : compute_(compute),
      target_(target),
      metric_(matrix_power(compute, target, -1, 1e-4 * std::pow(map_scale(target), 2))) {}

double MapMismatch::operator()(const MatrixField& actual) const {
  const MatrixField::Shape& shape = target_.shape();
  const double sum = whitened_distance(compute_, actual, target_, metric_, nullptr);
  return std::sqrt(std::max(sum, 0.0) / shape.cells()) / shape.order;
}

Image MapMismatch::by_window(const MatrixField& actual) const {
  const MatrixField::Shape& shape = target_.shape();
  const int order = shape.order;
  Image image(shape.columns, shape.rows);
  compute_.for_each(shape.rows, std::size_t{1} * order * order, [&](int row, float* scratch) {
    Eigen::Map<Eigen::MatrixXf> product(scratch, order, order);
    for (int cell = row * shape.columns; cell < (row + 1) * shape.columns; ++cell) {
      const auto matrix = [&](const MatrixField& field) -> Eigen::MatrixXf {
        return Eigen::MatrixXf::NullaryExpr(order, order,
                                            [&](int i, int j) { return field.at(cell, i, j); });
      };
      product = matrix(metric_).lazyProduct(matrix(actual) - matrix(target_));
      const float sum = product.cwiseProduct(product.transpose()).sum();
      image.values[cell] = std::sqrt(std::max(sum, 0.0F)) / static_cast<float>(order);
    }
  });
  return image;
}

double map_mismatch(Compute& compute, const Image& image, const CovarianceMap& target) {
  return MapMismatch(compute, target.matrices)(matrices_like(compute, image, target));
}

}  // namespace lowdim
