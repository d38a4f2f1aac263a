#include "learning/map_planes.h"

#include <utility>

#include "learning/training_set.h"
#include "lowdim/error.h"
#include "texture/scale_operator.h"

namespace lowdim {
namespace {

// Returns whether it varies at all.
bool standardize(Image& image) {
  const ImageStatistics moments = statistics(image);
  if (moments.least == moments.greatest) return false;
  for (float& value : image.values) {
    value = static_cast<float>((value - moments.mean) / moments.deviation);
  }
  return true;
}

}  // namespace

std::vector<Image> map_planes(Compute& compute, std::vector<Image> images, const FilterBank& first,
                              int kernel) {
  const FilterBank bank = of_unit_energy(first).first;
  TrainingSet set(kernel, false);
  for (Image& image : images) {
    if (!standardize(image)) continue;
    const MapLayout layout{image.width, image.height, 1, ScaleOperator::kWindows};
    compute.require_memory(2 * LayerOperator::bytes(bank, layout), {"max_size"});
    FirstLayer layer(compute, bank, layout, ScaleOperator::kFloor);
    std::vector<float> planes(layer.values());
    layer.compute_planes(std::exchange(image, {}).values, planes);
    for (auto from = planes.begin(); from != planes.end(); from += layer.shape().cells()) {
      Image plane(layer.shape().columns, layer.shape().rows);
      std::copy_n(from, plane.pixels(), plane.values.begin());
      try {
        if (standardize(plane)) set.add(std::move(plane));
      } catch (const Error& error) {
        throw Error("in the first layer's map, which has half the size, {}", error.what());
      }
    }
  }
  if (set.added() == 0) throw Error("the images are flat");
  return std::move(set).release();
}

}  // namespace lowdim
