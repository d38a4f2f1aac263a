#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace lowdim {

// A function of brightness: linear between evenly spaced values from 0 to `top`, and level outside.
struct BrightnessCurve {
  static constexpr int kSteps = 64;

  float top = 1;
  std::array<float, kSteps + 1> values;

  BrightnessCurve() { values.fill(1); }

  float brightness(int step) const { return top * static_cast<float>(step) / kSteps; }

  float operator()(float brightness) const {
    const float position = std::clamp(brightness / top * kSteps, 0.0F, kSteps - 0.001F);
    const auto step = static_cast<int>(position);
    return values[step] + (position - static_cast<float>(step)) * (values[step + 1] - values[step]);
  }
};

}  // namespace lowdim
