#include "model/map_pyramid.h"

namespace lowdim {

MapPyramid::MapPyramid(Compute& compute, const Banks& banks, const MapLayout& layout, double peak) {
  for (int scale = 0; scale < layout.settings.scales; ++scale) {
    const MapLayout own = layout.from_scale(scale);
    stacks_.emplace_back(compute, banks, own, peak);
    if (scale == 0) continue;
    coarser_.push_back({{compute, layout.from_scale(scale - 1)}, std::vector<float>(own.values())});
  }
}

std::vector<MatrixField::Shape> MapPyramid::shapes(const Banks& banks, const MapLayout& layout) {
  std::vector<MatrixField::Shape> shapes(layout.settings.scales);
  for (int scale = 0; MatrixField::Shape& shape : shapes) {
    shape = MapStack::field(banks, layout.from_scale(scale++));
  }
  return shapes;
}

std::vector<MatrixField> MapPyramid::fields(const Banks& banks, const MapLayout& layout) {
  const std::vector all = shapes(banks, layout);
  return std::vector<MatrixField>(all.begin(), all.end());
}

double MapPyramid::bytes(const Banks& banks, const MapLayout& layout) {
  double total = 0;
  for (int scale = 0; scale < layout.settings.scales; ++scale) {
    const MapLayout own = layout.from_scale(scale);
    total += MapStack::bytes(banks, own) + (scale > 0 ? 1.0 * sizeof(float) * own.values() : 0);
  }
  return total;
}

void MapPyramid::compute_map(std::span<const float> pixels, const FieldAt& map) {
  stacks_[0].compute_map(pixels, map(0));
  for (int scale = 1; scale < std::ssize(stacks_); ++scale) {
    auto& [halving, half] = coarser_[scale - 1];
    halving.apply(pixels, half);
    pixels = half;
    stacks_[scale].compute_map(pixels, map(scale));
  }
}

void MapPyramid::pixel_gradient(const FieldAt& map_gradient, std::span<float> gradient) {
  for (auto scale = static_cast<int>(stacks_.size()); scale-- > 0;) {
    const std::span<float> own = scale == 0 ? gradient : coarser_[scale - 1].values;
    stacks_[scale].pixel_gradient(map_gradient(scale), own);
    if (scale < std::ssize(coarser_))
      coarser_[scale].halving.add_adjoint(coarser_[scale].values, own);
  }
}

}  // namespace lowdim
