#include "views/map_views.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/eigenvalues.h"

namespace lowdim {

int nearest_window(const FoveatedWindows& windows, double x, double y) {
  std::pair best(-1.0, 0);
  windows.for_neighbours(windows.place(x, y), [&](int window, double weight) {
    best = std::max(best, {weight, window});
  });
  return best.second;
}

Image on_cells(const CovarianceMap& map, Image of_windows) {
  if (!map.settings.foveation) return of_windows;
  const FoveatedWindows windows = map.layout().foveated_windows();
  const int side = map.cell_side();
  const auto middle = [&](int cell, int length) {
    return std::min(cell * side + (side - 1) / 2.0, length - 1.0);
  };
  Image cells(ceil_div(map.source.width, side), ceil_div(map.source.height, side),
              of_windows.channels);
  for (int row = 0; row < cells.height; ++row) {
    for (int column = 0; column < cells.width; ++column) {
      const int window =
          nearest_window(windows, middle(column, map.source.width), middle(row, map.source.height));
      for (int channel = 0; channel < cells.channels; ++channel) {
        cells.at(row, column, channel) = of_windows.plane(channel)[window];
      }
    }
  }
  return cells;
}

std::vector<Image> eigenvalue_images(Compute& compute, const CovarianceMap& map) {
  const MatrixField::Shape& shape = map.matrices.shape();
  const double unit = std::pow(map_scale(map.matrices), 2);
  std::vector<Image> images(shape.order, Image(shape.columns, shape.rows));
  apply_to_eigenvalues(compute, map.matrices, [&](int cell, std::span<float> eigenvalues) {
    std::ranges::sort(eigenvalues, std::greater());
    for (int i = 0; i < shape.order; ++i) {
      images[i].values[cell] = static_cast<float>(std::max(eigenvalues[i], 0.0F) / unit);
    }
    return 0.0;
  });
  for (Image& image : images) image = on_cells(map, std::move(image));
  return images;
}

Image local_dimensionality(const std::vector<Image>& eigenvalues) {
  Image result(eigenvalues[0].width, eigenvalues[0].height);
  for (std::size_t cell = 0; cell < result.values.size(); ++cell) {
    float roots = 0;
    float sum = 0;
    for (const Image& image : std::span(eigenvalues).subspan(1)) {
      // What is left below this is the rounding of the first.
      if (image.values[cell] <= 1e-7F * eigenvalues[0].values[cell]) break;
      roots += std::sqrt(image.values[cell]);
      sum += image.values[cell];
    }
    result.values[cell] = sum > 0 ? roots * roots / sum : 0;
  }
  return result;
}

}  // namespace lowdim
