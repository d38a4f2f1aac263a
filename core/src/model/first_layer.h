#pragma once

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

}  // namespace lowdim
