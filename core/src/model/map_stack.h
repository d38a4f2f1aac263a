#pragma once

#include <optional>

#include "model/first_layer.h"

namespace lowdim {

// The map of an image or, with a second bank, the map of that map: its planes are the second
// layer's channels, under the same window and stride. Each colour has a first map of its own.
class MapStack {
 public:
  // The largest matrices whose eigenvalues come in reasonable time.
  static constexpr int kMostResponses = 256;

  // `peak` is the greatest pixel. Two layers take one component.
  MapStack(Compute& compute, const Banks& banks, const MapLayout& layout, double peak);

  // Of the last layer.
  static MatrixField::Shape field(const Banks& banks, const MapLayout& layout);

  // About what a stack and one field take.
  static double bytes(const Banks& banks, const MapLayout& layout);

  void compute_map(std::span<const float> pixels, MatrixField& map);

  // May follow compute_map(), once.
  void pixel_gradient(const MatrixField& map_gradient, std::span<float> gradient);

 private:
  std::optional<FirstLayer> first_;
  std::vector<float> planes_;
  LayerOperator last_;
};

}  // namespace lowdim
