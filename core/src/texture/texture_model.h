#pragma once

#include <array>

#include "lowdim/image.h"
#include "texture/scale_operator.h"
#include "texture/straight_lines.h"
#include "texture/texture_spectrum.h"

namespace lowdim {

// The side of the coarsest scale: the least that is chosen, and the least that may be asked for.
inline constexpr int kUsualCoarsestSide = 32;
inline constexpr int kLeastCoarsestSide = 16;
inline constexpr int kMostScales = 6;

// All that is kept of a texture: statistics over the whole of it, and nothing about any place.
// They are of working pixels u, with pixel = mean + colouring · u. These are the principal
// components of the colours, largest first and each of variance one, so that faint colour is
// matched as soon as strong colour, and a grey picture has one channel in any file.
struct TextureModel {
  struct Scale {
    ScaleMoments moments;
    std::vector<float> quantiles;
    std::vector<LineShift> lines;  // of the first channel
  };

  Banks banks;
  std::vector<Scale> scales;  // finest first
  TextureSpectrum spectrum;   // of the first channel
  int channels = 1;
  int colours = 1;
  std::array<double, 3> mean{};
  std::array<double, 9> colouring{};  // [channel][colour]
  ScaleOperator::Gains gains{};       // √(a channel's deviation over the first's)
  std::array<float, 3> least_working{};
  std::array<float, 3> greatest_working{};

  // Of the source.
  int width = 0;
  int height = 0;
  float least = 0;
  float greatest = 0;
  Depth depth = Depth::kFloat;

  // The count of distinct numbers, without the quantiles.
  std::int64_t measurements() const;

  Image to_image(std::span<const float> working, int columns, int rows) const;
};

// Refuses a source that is too small for its scales or too large for the memory. Without `scales`
// it takes as many as fit, and returns their number.
int check_texture_source(const Compute& compute, const Banks& banks, int width, int height,
                         int channels, std::optional<int> scales);

// With `to_mix`, a colour image has three channels however little they vary.
TextureModel analyze_texture(Compute& compute, const Image& image, const Banks& banks,
                             std::optional<int> scales = {}, bool to_mix = false);

// `share` of the way from one to the other, which have the same banks and channels. Matrices go by
// their square roots and pixels by their quantiles: a plain mean of statistics would be matched by
// a patchwork of the two.
TextureModel mix_textures(const TextureModel& from, const TextureModel& to, double share);

}  // namespace lowdim
