#pragma once

#include <span>

namespace lowdim {

// Clipping noise of this deviation to 0 and 1 moves the mean near either end. This moves it back.
void undo_clipping_bias(std::span<float> values, double deviation);

}  // namespace lowdim
