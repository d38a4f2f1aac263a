#include "views/map_window.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "compute/eigenvalues.h"
#include "views/map_views.h"

namespace lowdim {
namespace {

bool passes_luminance(std::span<const float> filter) {
  const double sum = std::accumulate(filter.begin(), filter.end(), 0.0);
  return sum * sum > 0.25 * energy(filter);
}

// ⟨∂_a f, ∂_b g⟩ for xx, xy and yy, from the differences across each square of four taps.
std::array<float, 3> gradient_products(std::span<const float> f, std::span<const float> g,
                                       int size) {
  const auto slopes = [size](const float* tap) {
    const float falling = tap[size + 1] - tap[0];
    const float rising = tap[1] - tap[size];
    return std::pair((falling + rising) / 2, (falling - rising) / 2);
  };
  std::array<float, 3> products{};
  for (int row = 0; row + 1 < size; ++row) {
    for (int column = 0; column + 1 < size; ++column) {
      const auto [fx, fy] = slopes(&f[row * size + column]);
      const auto [gx, gy] = slopes(&g[row * size + column]);
      products[0] += fx * gx;
      products[1] += (fx * gy + fy * gx) / 2;
      products[2] += fy * gy;
    }
  }
  return products;
}

// The cell and the area of the window that is nearest to a pixel. A foveated window's area is the
// square that has its length.
std::pair<int, Rectangle> locate_window(const CovarianceMap& map, int row, int column) {
  if (map.settings.foveation) {
    const FoveatedWindows windows = map.layout().foveated_windows();
    const int cell = nearest_window(windows, std::clamp(column, 0, map.source.width - 1),
                                    std::clamp(row, 0, map.source.height - 1));
    const FoveatedWindows::Window window = windows.windows()[cell];
    const auto [x, y] = windows.centre(window);
    const double length = map.settings.foveation->scaling * windows.radius(window.ring);
    const auto whole = [](double value) { return static_cast<int>(std::lround(value)); };
    return {cell, {whole(x - length / 2), whole(y - length / 2), whole(length), whole(length)}};
  }
  const MatrixField::Shape& shape = map.matrices.shape();
  const int window = map.window_side();
  const int stride = map.cell_side();
  const int cell_row = std::clamp(row / stride, 0, shape.rows - 1);
  const int cell_column = std::clamp(column / stride, 0, shape.columns - 1);
  const int before = (window - stride) / 2;
  return {cell_row * shape.columns + cell_column,
          {cell_column * stride - before, cell_row * stride - before, window, window}};
}

}  // namespace

MapWindow window_at(const CovarianceMap& map, int row, int column) {
  const MatrixField::Shape& shape = map.matrices.shape();
  const auto [index, area] = locate_window(map, row, column);
  MapWindow result{index, area, Image(shape.order, shape.order), {}};

  MatrixField one({1, 1, shape.order, shape.diagonal});
  for (int entry = 0; entry < shape.entries(); ++entry) {
    *one.plane(entry) = map.matrices.plane(entry)[result.cell];
  }
  one.scale(static_cast<float>(std::pow(map_scale(map.matrices), -2)));
  for (int i = 0; i < shape.order; ++i) {
    for (int j = 0; j < shape.order; ++j) result.matrix.at(i, j) = one.at(0, i, j);
  }
  Compute alone(1);
  apply_to_eigenvalues(alone, one, [&](int /*cell*/, std::span<float> eigenvalues) {
    for (const float value : eigenvalues) result.eigenvalues.push_back(std::max(value, 0.0F));
    return 0.0;
  });
  std::ranges::sort(result.eigenvalues, std::greater());
  return result;
}

std::vector<float> window_weights(int window) {
  const std::vector<float> profile = gaussian(window, window_sigma(window));
  std::vector<float> weights;
  for (const float row : profile) {
    for (const float column : profile) weights.push_back(row * column);
  }
  return weights;
}

std::vector<float> values_under(const Image& image, const Rectangle& area) {
  const AxisSources columns = mirrored_axis(image.width, area.left, area.width);
  std::vector<float> values;
  for (const int row : mirrored_axis(image.height, area.top, area.height)) {
    for (const int column : columns) values.push_back(image.at(row, column));
  }
  return values;
}

std::vector<float> ellipse(double xx, double xy, double yy, double deviations) {
  constexpr int kSegments = 64;
  // The unit circle through the Cholesky factor.
  const double first = std::sqrt(std::max(xx, 0.0));
  const double shared = first > 0 ? xy / first : 0;
  const double second = std::sqrt(std::max(yy - shared * shared, 0.0));
  std::vector<float> points;
  for (int i = 0; i <= kSegments; ++i) {
    const double u = deviations * std::cos(2 * std::numbers::pi * i / kSegments);
    const double v = deviations * std::sin(2 * std::numbers::pi * i / kSegments);
    points.push_back(static_cast<float>(first * u));
    points.push_back(static_cast<float>(shared * u + second * v));
  }
  return points;
}

Image gradient_covariances(const CovarianceMap& map) {
  const MatrixField::Shape& shape = map.matrices.shape();
  const FilterBank& bank = map.banks.first;
  const double unit = std::pow(map_scale(map.matrices), 2) * energy(bank.taps);
  Image result(shape.columns, shape.rows, 3);
  if (map.banks.second) return result;
  for (int i = 0; i < bank.count; ++i) {
    for (int j = i; j < (shape.diagonal ? i + 1 : bank.count); ++j) {
      if (passes_luminance(bank.filter(i)) || passes_luminance(bank.filter(j))) continue;
      const std::array products = gradient_products(bank.filter(i), bank.filter(j), bank.size);
      for (int first = 0; first < shape.order; first += bank.count) {  // of each colour
        const float* entries = map.matrices.plane(shape.entry(first + i, first + j));
        for (int part = 0; part < 3; ++part) {
          const auto gain = static_cast<float>((i == j ? 1 : 2) * products[part] / unit);
          float* sums = result.plane(part).data();
          for (int cell = 0; cell < shape.cells(); ++cell) sums[cell] += gain * entries[cell];
        }
      }
    }
  }
  return on_cells(map, std::move(result));
}

}  // namespace lowdim
