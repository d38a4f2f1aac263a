#include "views/map_views.h"

#include <algorithm>
#include <cmath>

#include "compute/eigenvalues.h"

namespace lowdim {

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
