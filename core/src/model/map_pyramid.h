#pragma once

#include <deque>
#include <functional>

#include "model/halving.h"
#include "model/map_stack.h"

namespace lowdim {

// The map at each of a layout's scales, finest first: one operator, on an image that is halved
// again and again.
class MapPyramid {
 public:
  // Where a scale's matrices are kept.
  using FieldAt = std::function<MatrixField&(int scale)>;

  // `peak` is the greatest pixel.
  MapPyramid(Compute& compute, const Banks& banks, const MapLayout& layout, double peak);

  static std::vector<MatrixField::Shape> shapes(const Banks& banks, const MapLayout& layout);
  static std::vector<MatrixField> fields(const Banks& banks, const MapLayout& layout);

  // About what a pyramid and one set of fields take.
  static double bytes(const Banks& banks, const MapLayout& layout);

  void compute_map(std::span<const float> pixels, const FieldAt& map);
  void compute_map(std::span<const float> pixels, std::span<MatrixField> map) {
    compute_map(pixels, in(map));
  }

  // May follow compute_map(), once.
  void pixel_gradient(const FieldAt& map_gradient, std::span<float> gradient);
  void pixel_gradient(std::span<MatrixField> map_gradient, std::span<float> gradient) {
    pixel_gradient(in(map_gradient), gradient);
  }

 private:
  static FieldAt in(std::span<MatrixField> fields) {
    return [fields](int scale) -> MatrixField& { return fields[scale]; };
  }

  struct Coarser {
    Halving halving;
    std::vector<float> values;  // the pixels on the way down, and their gradient on the way up
  };

  std::deque<MapStack> stacks_;
  std::vector<Coarser> coarser_;
};

}  // namespace lowdim
