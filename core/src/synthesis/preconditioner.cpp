#include "synthesis/preconditioner.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "compute/stencil.h"

namespace lowdim {
namespace {

// Of three planes of `pixels` each, which may be the result's.
void scale_chroma(Compute& compute, const float* colour, std::size_t pixels, float gain,
                  float* result) {
  constexpr int kRun = 2048;
  const auto runs = static_cast<int>(ceil_div(pixels, kRun));
  compute.for_each(runs, kRun, [&](int run, float* luma) {
    const std::size_t first = std::size_t{kRun} * run;
    const std::size_t count = std::min<std::size_t>(kRun, pixels - first);
    const float* from = colour + first;
    const float share = (1 - gain) / 3;
    for (std::size_t i = 0; i < count; ++i) {
      luma[i] = share * (from[i] + from[pixels + i] + from[2 * pixels + i]);
    }
    for (std::size_t at = first; at < 3 * pixels; at += pixels) {
      std::transform(luma, luma + count, colour + at, result + at,
                     [gain](float mean, float value) { return mean + gain * value; });
    }
  });
}

// The windows over a pixel weigh as much in all as one over the area of a cell between their
// centres. That is what a stride² is on a grid.
std::vector<float> cell_areas(const MapLayout& layout) {
  const Foveation& foveation = *layout.settings.foveation;
  const FoveatedWindows windows = layout.foveated_windows();
  const double share = windows.spacing() * windows.spacing() / 2;
  const double least = std::pow(windows.inner_radius(), 2);
  std::vector<float> areas;
  for (int y = 0; y < layout.height; ++y) {
    for (int x = 0; x < layout.width; ++x) {
      const double squared = std::pow(x - foveation.x, 2) + std::pow(y - foveation.y, 2);
      areas.push_back(static_cast<float>(share * std::max(squared, least)));
    }
  }
  return areas;
}

}  // namespace

Lbfgs::Preconditioner preconditioner(Compute& compute, const MapLayout& layout,
                                     const SynthesisStage& stage) {
  const float chroma = layout.channels == 3 ? static_cast<float>(stage.chroma) : 1;
  std::optional<Stencil> blur;
  if (stage.smoothing > 0) {
    blur.emplace(compute,
                 Stencil::pictures(layout.height, layout.width, stage.components * layout.channels),
                 stage.smoothing);
  }
  std::vector<float> areas = layout.settings.foveation ? cell_areas(layout) : std::vector<float>();
  if (!blur && chroma == 1 && areas.empty()) return {};
  return [&compute, blur, chroma, areas = std::move(areas), size = layout.values()](
             std::span<const float> gradient, std::span<float> result) mutable {
    if (!areas.empty()) {
      for (std::size_t first = 0; first < result.size(); first += areas.size()) {
        std::ranges::transform(areas, gradient.subspan(first), &result[first], std::multiplies());
      }
      gradient = result;
    } else if (blur) {
      blur->apply(gradient.data(), result.data());
      gradient = result;
    }
    for (std::size_t first = 0; chroma != 1 && first < result.size(); first += size) {
      scale_chroma(compute, &gradient[first], size / 3, chroma, &result[first]);
    }
  };
}

}  // namespace lowdim
