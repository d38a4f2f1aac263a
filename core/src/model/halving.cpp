#include "model/halving.h"

#include <algorithm>

namespace lowdim {
namespace {

constexpr float kOuter = 0.125F;
constexpr float kInner = 0.375F;

}  // namespace

Halving::Halving(Compute& compute, const MapLayout& layout)
    : compute_(compute),
      layout_(layout),
      rows_(layout.axis(layout.height, -1, 2 * height() + 2)),
      columns_(layout.axis(layout.width, -1, 2 * width() + 2)) {}

void Halving::apply(std::span<const float> whole, std::span<float> half) const {
  const std::size_t pitch = layout_.width;
  compute_.for_each(layout_.channels, pitch, [&](std::size_t channel, float* line) {
    const float* plane = &whole[channel * layout_.height * pitch];
    float* to = &half[channel * height() * width()];
    for (const int* rows = rows_.data(); rows + 2 < rows_.data() + rows_.size(); rows += 2) {
      const auto row = [&](int tap) { return plane + rows[tap] * pitch; };
      for (std::size_t x = 0; x < pitch; ++x) {
        line[x] = kOuter * (row(0)[x] + row(3)[x]) + kInner * (row(1)[x] + row(2)[x]);
      }
      for (const int* at = columns_.data(); at + 2 < columns_.data() + columns_.size(); at += 2) {
        *to++ = kOuter * (line[at[0]] + line[at[3]]) + kInner * (line[at[1]] + line[at[2]]);
      }
    }
  });
}

void Halving::add_adjoint(std::span<const float> half, std::span<float> whole) const {
  constexpr float kTaps[] = {kOuter, kInner, kInner, kOuter};
  const std::size_t pitch = layout_.width;
  compute_.for_each(layout_.channels, pitch, [&](std::size_t channel, float* line) {
    float* plane = &whole[channel * layout_.height * pitch];
    const float* from = &half[channel * height() * width()];
    for (const int* rows = rows_.data(); rows + 2 < rows_.data() + rows_.size(); rows += 2) {
      std::fill_n(line, pitch, 0.0F);
      for (const int* at = columns_.data(); at + 2 < columns_.data() + columns_.size(); at += 2) {
        const float value = *from++;
        for (int tap = 0; tap < 4; ++tap) line[at[tap]] += kTaps[tap] * value;
      }
      for (int tap = 0; tap < 4; ++tap) {
        float* row = plane + rows[tap] * pitch;
        for (std::size_t x = 0; x < pitch; ++x) row[x] += kTaps[tap] * line[x];
      }
    }
  });
}

// On an odd side the last sample overlaps the first, so the weights are summed and not assumed.
std::vector<float> Halving::enlarge(std::span<const float> half) const {
  std::vector<float> whole(layout_.values());
  std::vector<float> weights(whole.size());
  add_adjoint(half, whole);
  add_adjoint(std::vector<float>(half.size(), 1), weights);
  std::ranges::transform(whole, weights, whole.begin(), std::divides());
  return whole;
}

}  // namespace lowdim
