#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lowdim/bytes.h"

namespace lowdim {

// What a file holds for each sample.
enum class Depth { k8, k16, kFloat };
inline constexpr std::string_view kDepthNames[] = {"8", "16", "float"};

// The integer that stands for one.
inline int top_level(Depth depth) { return depth == Depth::k8 ? 255 : 65535; }

inline constexpr std::int64_t kMostPixels = 100'000'000;

// Floats, a channel after another and each row by row. Integer files span 0 to 1.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 0;
  Depth depth = Depth::kFloat;
  bool linear = false;  // proportional to light, at an exposure of its own
  Bytes profile;        // ICC, carried from input to output and never applied
  std::vector<float> values;

  Image() = default;

  // Black. Refuses an empty or oversized image before it takes memory.
  Image(std::int64_t columns, std::int64_t rows, int channel_count = 1,
        Depth sample_depth = Depth::kFloat);

  std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  std::span<float> plane(int channel) { return {&values[channel * pixels()], pixels()}; }
  std::span<const float> plane(int channel) const {
    return {&values[channel * pixels()], pixels()};
  }
  float& at(int row, int column, int channel = 0) {
    return values[channel * pixels() + static_cast<std::size_t>(row) * width + column];
  }
  float at(int row, int column, int channel = 0) const {
    return values[channel * pixels() + static_cast<std::size_t>(row) * width + column];
  }
};

void check_image_size(std::int64_t width, std::int64_t height);

// "NaN", "infinity" or "-infinity".
std::string_view name_of_non_finite(float value);

struct ImageStatistics {
  double mean = 0;
  double deviation = 0;  // RMS contrast, in the image's own units
  float least = 0;
  float greatest = 0;
};
ImageStatistics statistics(const Image& image);

// ‖image − target‖ / ‖target‖
double relative_error(const Image& image, const Image& target);

}  // namespace lowdim
