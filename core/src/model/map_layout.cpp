#include "model/map_layout.h"

#include <algorithm>
#include <bit>

#include "lowdim/error.h"

namespace lowdim {

int usual_stride(int window) {
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(1, window / 4))));
}

int usual_scales(int window) { return window <= 24 ? 1 : 1 + usual_scales(ceil_div(window, 2)); }

MatrixField::Shape MapLayout::field(const FilterBank& bank) const {
  const int order = channels * bank.count;
  const bool diagonal = settings.statistic == Statistic::kVariance;
  if (settings.foveation) return {1, foveated_windows().count(), order, diagonal};
  return {images * windows(bank, height), windows(bank, width), order, diagonal};
}

MapLayout MapLayout::from_scale(int index) const {
  if (index == 0) return *this;
  MapLayout next = *this;
  for (int* length : {&next.width, &next.height, &next.settings.window, &next.settings.stride}) {
    *length = ceil_div(*length, 2);
  }
  if (settings.foveation) next.settings.foveation = settings.foveation->halved();
  --next.settings.scales;
  return next.from_scale(index - 1);
}

int scales_that_fit(const MapLayout& layout) {
  const bool fits = std::min(layout.width, layout.height) >= kSmallestImage &&
                    layout.foveated_windows().count() > 0;
  return fits ? 1 + scales_that_fit(layout.from_scale(1)) : 0;
}

void check_foveated(const Banks& banks, const MapLayout& layout) {
  if (banks.second)
    throw Error("'2' needs windows on a grid, not foveated ones").with_option("layers");
  const int fitting = scales_that_fit(layout);
  if (fitting == 0) {
    throw Error(
        "no window lies in the {}x{} image, which is all within {:.0f} pixels of the fixation",
        layout.width, layout.height, layout.foveated_windows().inner_radius())
        .with_remedies({"fovea", "scaling"});
  }
  if (layout.settings.scales > fitting) {
    throw Error("'{}' is more than the {} that fit a {}x{} image at scaling {}",
                layout.settings.scales, fitting, layout.width, layout.height,
                layout.settings.foveation->scaling)
        .with_option("scales");
  }
}

}  // namespace lowdim
