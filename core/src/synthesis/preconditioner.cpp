#include "synthesis/preconditioner.h"

#include <algorithm>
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
  if (!blur && chroma == 1) return {};
  return [&compute, blur, chroma, size = layout.values()](std::span<const float> gradient,
                                                          std::span<float> result) mutable {
    if (blur) {
      blur->apply(gradient.data(), result.data());
      gradient = result;
    }
    for (std::size_t first = 0; chroma != 1 && first < result.size(); first += size) {
      scale_chroma(compute, &gradient[first], size / 3, chroma, &result[first]);
    }
  };
}

}  // namespace lowdim
