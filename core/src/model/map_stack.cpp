#include "model/map_stack.h"

#include "lowdim/error.h"

namespace lowdim {
namespace {

MapLayout first_layout(MapLayout layout) {
  std::swap(layout.images, layout.channels);
  return layout;
}

const FilterBank& last_bank(const Banks& banks) {
  return banks.second ? *banks.second : banks.first;
}

MapLayout last_layout(const Banks& banks, const MapLayout& layout) {
  if (!banks.second) return layout;
  const MatrixField::Shape first = first_layout(layout).field(banks.first);
  const int planes = first.entries() * layout.channels;
  if (planes * banks.second->count > MapStack::kMostResponses) {
    throw Error("a second layer of {} filters on {} planes has {} responses, and the limit is {}",
                banks.second->count, planes, planes * banks.second->count, MapStack::kMostResponses)
        .with_remedies({"grey", "bank", "second_bank"});
  }
  return {first.columns, first.rows / layout.channels, planes, layout.settings, layout.edges};
}

}  // namespace

MapStack::MapStack(Compute& compute, const Banks& banks, const MapLayout& layout, double peak)
    : last_(compute, last_bank(banks), last_layout(banks, layout)) {
  if (!banks.second) return;
  const double floor = 1e-5 * (peak > 0 ? peak * peak : 1) * energy(banks.first.taps);
  first_.emplace(compute, banks.first, first_layout(layout), static_cast<float>(floor));
  planes_.resize(first_->values());
}

MatrixField::Shape MapStack::field(const Banks& banks, const MapLayout& layout) {
  return last_layout(banks, layout).field(last_bank(banks));
}

double MapStack::bytes(const Banks& banks, const MapLayout& layout) {
  const MapLayout last = last_layout(banks, layout);
  const double planes = sizeof(float) * static_cast<double>(last.values());
  return LayerOperator::bytes(last_bank(banks), last) +
         (banks.second ? LayerOperator::bytes(banks.first, first_layout(layout)) + planes : 0);
}

void MapStack::compute_map(std::span<const float> pixels, MatrixField& map) {
  if (first_) first_->compute_planes(pixels, planes_);
  last_.set_pixels(first_ ? planes_ : pixels);
  last_.compute_map(map);
}

void MapStack::pixel_gradient(const MatrixField& map_gradient, std::span<float> gradient) {
  last_.pixel_gradient(map_gradient, first_ ? planes_ : gradient);
  if (first_) first_->pixel_gradient(planes_, gradient);
}

}  // namespace lowdim
