#pragma once

#include "compute/whole_pooler.h"
#include "model/filtering.h"

namespace lowdim {

// LayerOperator with a single window, which weighs all of one image evenly.
class WholeOperator {
 public:
  // The layout gives the size, the channels and the edges.
  WholeOperator(Compute& compute, const FilterBank& bank, const MapLayout& layout)
      : filtering_(compute, bank, at_every_pixel(layout)), pooler_(compute) {}

  static double bytes(const FilterBank& bank, const MapLayout& layout) {
    return Filtering::bytes(bank, at_every_pixel(layout));
  }

  void compute_moments(std::span<const float> pixels, SymmetricMatrix& moments) {
    filtering_.set_pixels(pixels);
    filtering_.filter();
    pooler_.pool(filtering_.responses(), moments);
  }

  // May follow compute_moments(), once.
  void pixel_gradient(const SymmetricMatrix& moments_gradient, std::span<float> gradient) {
    pooler_.back_propagate(moments_gradient, filtering_.responses());
    filtering_.pixel_gradient(gradient);
  }

 private:
  static MapLayout at_every_pixel(const MapLayout& layout) {
    return {layout.width, layout.height, layout.channels, {1, 1}, layout.edges};
  }

  Filtering filtering_;
  WholePooler pooler_;
};

}  // namespace lowdim
