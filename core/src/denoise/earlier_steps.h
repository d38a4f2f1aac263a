#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace lowdim {

using JpegSteps = std::array<float, 64>;

// The steps of an earlier and coarser saving, if the file's coefficients still gather at their
// multiples. They do if it was saved again on the same blocks with steps 2.5 times finer or more.
// `levels` are [block][frequency].
std::optional<JpegSteps> find_earlier_steps(std::span<const std::int16_t> levels,
                                            const JpegSteps& steps);

}  // namespace lowdim
