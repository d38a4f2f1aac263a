#include "model/covariance_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/eigenvalues.h"
#include "compute/field_distance.h"
#include "lowdim/error.h"
#include "model/fovea.h"
#include "model/luminance.h"

namespace lowdim {
namespace {

constexpr double kMismatchFloor = 1e-4;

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

void CovarianceMap::set_scales(std::vector<MatrixField> fields) {
  matrices = std::move(fields[0]);
  fields.erase(fields.begin());
  coarser = std::move(fields);
}

int CovarianceMap::cell_side() const {
  if (settings.foveation) return std::max(2, ceil_div(std::max(source.width, source.height), 192));
  return settings.stride * (banks.second ? settings.stride : 1);
}

std::int64_t CovarianceMap::measurements() const {
  std::int64_t windows = 0;
  for (int index = 0; index < settings.scales; ++index) windows += scale(index).shape().cells();
  return windows * matrices.shape().entries();
}

void require_map_memory(const Compute& compute, const Banks& banks, const MapLayout& layout) {
  compute.require_memory(MapPyramid::bytes(banks, layout) + 8.0 * layout.values(),
                         {"max_size", "grey", layout.settings.foveation ? "scaling" : "stride"});
}

Image MapSource::analyzed(Image image) const {
  if (!log_mean) return image;
  for (float& value : image.values) value = log_intensity(std::max(value, 0.0F), *log_mean);
  return image;
}

float MapSource::stored(float value) const {
  return log_mean ? static_cast<float>(*log_mean * std::max(std::exp(value) - 0.01, 0.0)) : value;
}

std::vector<MatrixField> matrices_like(Compute& compute, const Image& image,
                                       const CovarianceMap& map) {
  const MapLayout layout = map.layout();
  if (image.width != layout.width || image.values.size() != layout.values()) {
    throw Error("the image has {}x{}x{} samples, and the map is of {}x{}x{}", image.width,
                image.height, image.channels, layout.width, layout.height, layout.channels);
  }
  require_map_memory(compute, map.banks, layout);
  MapPyramid pyramid(compute, map.banks, layout, map.source.greatest + map.source.offset);
  std::vector<float> lifted;
  if (map.source.offset != 0 || map.source.log_mean) lifted = map.source.analyzed(image).values;
  for (float& value : lifted) value += map.source.offset;
  std::vector<MatrixField> matrices = MapPyramid::fields(map.banks, layout);
  pyramid.compute_map(lifted.empty() ? image.values : lifted, matrices);
  return matrices;
}

void check_map_size(int width, int height) {
  if (std::min(width, height) < kSmallestImage) {
    throw Error("the image has {}x{} pixels, and a map needs at least {}x{}", width, height,
                kSmallestImage, kSmallestImage);
  }
}

CovarianceMap analyze(Compute& compute, const Image& image, const Banks& banks,
                      const MapSettings& settings, bool logarithmic) {
  check_map_size(image.width, image.height);
  ImageStatistics range = statistics(image);
  if (!std::isfinite(range.deviation)) throw Error("the image holds NaN or infinity");
  MapSource source{.width = image.width,
                   .height = image.height,
                   .channels = image.channels,
                   .depth = image.depth,
                   .deviation = range.deviation,
                   .colours = image.metadata.colours(),
                   .alpha = image.alpha};
  if (logarithmic && range.least < 0) {
    throw Error("needs values of zero or more, and the image has {:g}", range.least)
        .with_option("log_intensity");
  }
  if (logarithmic && range.mean > 0) {
    source.log_mean = range.mean;
    range = statistics(source.analyzed(image));
  }
  source.mean = range.mean;
  source.least = range.least;
  source.greatest = range.greatest;
  // A tenth of the range keeps the darkest places clear of zero, where the sign is lost.
  source.offset = range.least < 0 ? 0.1F * (range.greatest - range.least) - range.least : 0;
  check_magnitude(source, banks);
  CovarianceMap map{banks, settings, std::move(source), {}, {}};
  map.set_scales(matrices_like(compute, image, map));
  if (settings.foveation) map.fovea = Fovea(map.layout()).cut(map.source.analyzed(image));
  return map;
}

// A true map's luminance lies near the source's mean, and never a factor of this from its range.
void follow_scale(CovarianceMap& map) {
  constexpr double kLargestFactor = 30;
  MapSource& source = map.source;
  const ImageStatistics levels = statistics(luminance(map));
  const double mean = source.mean + source.offset;
  const bool inconsistent = levels.greatest * kLargestFactor < mean ||
                            levels.mean > kLargestFactor * (source.greatest + source.offset);
  if (!inconsistent || mean <= 0 || levels.mean <= 0) return;
  const double factor = levels.mean / mean;
  source.mean *= factor;
  for (float* value : {&source.least, &source.greatest, &source.offset}) {
    *value = static_cast<float>(*value * factor);
  }
  for (float& value : map.fovea.values) value = static_cast<float>(value * factor);
  source.deviation.reset();
  source.depth = Depth::kFloat;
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

std::vector<double> multiplicities(const MatrixField::Shape& shape) {
  std::vector<double> counts(shape.entries(), 2);
  for (int i = 0; i < shape.order; ++i) counts[shape.entry(i, i)] = 1;
  return counts;
}

Image rms_by_window(const MatrixField& matrices) {
  const MatrixField::Shape& shape = matrices.shape();
  Image windows(shape.columns, shape.rows);
  for (int entry = 0; const double count : multiplicities(shape)) {
    const float* z = matrices.plane(entry++);
    for (int cell = 0; cell < shape.cells(); ++cell) {
      windows.values[cell] += static_cast<float>(count) * z[cell] * z[cell];
    }
  }
  for (float& value : windows.values) value = std::sqrt(value) / static_cast<float>(shape.order);
  return windows;
}

Image mismatch_by_window(Compute& compute, const MatrixField& actual, const MatrixField& target) {
  const double floor = kMismatchFloor * std::pow(map_scale(target), 2);
  MatrixField whitened(target.shape());
  whiten(compute, actual, &target, matrix_power(compute, target, -0.5, floor), whitened);
  return rms_by_window(whitened);
}

double map_mismatch(Compute& compute, const MapPyramid::FieldAt& actual,
                    const CovarianceMap& target) {
  // At a scale of one, the products of matrices stay within the range of floats.
  const auto factor = static_cast<float>(std::pow(map_scale(target.matrices), -2));
  double squares = 0;
  double windows = 0;
  for (int index = 0; index < target.settings.scales; ++index) {
    MatrixField wanted = target.scale(index);
    wanted.scale(factor);
    actual(index).scale(factor);
    const MatrixField metric = matrix_power(compute, wanted, -1, kMismatchFloor);
    squares += whitened_distance(compute, actual(index), wanted, metric, nullptr);
    windows += wanted.shape().cells();
  }
  return std::sqrt(std::max(squares, 0.0) / windows) / target.matrices.shape().order;
}

double map_mismatch(Compute& compute, const Image& image, const CovarianceMap& target) {
  std::vector<MatrixField> actual = matrices_like(compute, image, target);
  return map_mismatch(compute, [&](int index) -> MatrixField& { return actual[index]; }, target);
}

}  // namespace lowdim
