#pragma once

#include <optional>

#include "compute/normalization.h"
#include "model/layer_operator.h"

namespace lowdim {

// A map as an image, with a plane for each distinct entry, for a second layer to take as its
// pixels (paper, section 5).
class FirstLayer {
 public:
  FirstLayer(Compute& compute, const FilterBank& bank, const MapLayout& layout, float floor)
      : compute_(compute),
        map_operator_(compute, bank, layout),
        map_(layout.field(bank)),
        floor_(floor) {}

  // The planes are its entries, each of its rows and columns.
  const MatrixField::Shape& shape() const { return map_.shape(); }
  std::size_t values() const { return std::size_t{1} * shape().entries() * shape().cells(); }

  void compute_planes(std::span<const float> pixels, std::span<float> planes) {
    map_operator_.set_pixels(pixels);
    map_operator_.compute_map(map_);
    normalize_entries(compute_, map_, floor_, planes);
  }

  // May follow compute_planes(), once.
  void pixel_gradient(std::span<const float> plane_gradient, std::span<float> gradient) {
    back_propagate_normalization(compute_, plane_gradient, floor_, map_);
    map_operator_.pixel_gradient(map_, gradient);
  }

 private:
  Compute& compute_;
  LayerOperator map_operator_;
  MatrixField map_;
  float floor_;
};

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
