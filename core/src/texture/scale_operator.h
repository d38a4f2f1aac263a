#pragma once

#include <array>
#include <optional>

#include "model/halving.h"
#include "model/layer_operator.h"
#include "model/map_stack.h"

namespace lowdim {

// What is pooled over the whole image at one scale. With one layer there are only the first.
struct ScaleMoments {
  SymmetricMatrix responses;  // second moments of the first bank's responses, colours together
  std::vector<float> means;   // of the second layer's channels
  SymmetricMatrix stacked;    // second moments of the second bank's responses to those channels
};

// The second layer's channels are the planes of the first layer's map, summed over the colours, and
// the half-size image, which ties their signs to light and dark.
class ScaleOperator {
 public:
  // Of pixels with no mean and a variance of about one.
  static constexpr MapSettings kWindows{.window = 6, .stride = 2};
  static constexpr float kFloor = 0.01F;

  // Of each channel, in the first layer's map. At one, the noise of faint colour would count as
  // much as the brightness; at its true size, hue would count for too little.
  using Gains = std::array<float, 3>;

  // The layout gives the size, the channels and the edges.
  ScaleOperator(Compute& compute, const Banks& banks, const MapLayout& layout, const Gains& gains);
  static double bytes(const Banks& banks, const MapLayout& layout);

  // The channels are taken about `centres`, or about their own means if there are none.
  ScaleMoments& measure(std::span<const float> pixels, std::span<const float> centres = {});

  // The next scale, of the pixels that were last measured.
  const Halving& halving() const { return halving_; }
  std::span<const float> half() const { return half_; }

  // May follow measure(), once. `half_gradient` may be empty.
  void pixel_gradient(const ScaleMoments& moments_gradient, std::span<const float> half_gradient,
                      std::span<float> gradient);

 private:
  std::span<float> channel(int index);
  void apply_gains(std::span<const float> pixels);

  Compute& compute_;
  Gains gains_;
  Halving halving_;
  WholeOperator responses_;
  std::optional<FirstLayer> first_;
  std::optional<WholeOperator> second_;
  ScaleMoments moments_;
  std::vector<float> half_;
  std::vector<float> channels_;
  std::vector<float> through_first_;  // its pixels, and then their gradient
};

// Of the next scale.
MapLayout halved(MapLayout layout);

}  // namespace lowdim
