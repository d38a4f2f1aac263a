#include "denoise/noise_level.h"

#include <algorithm>

#include "compute/block_dct.h"

namespace lowdim {
namespace {

constexpr int kSide = BlockDct::kSide;
constexpr double kMostBlocks = 40'000;
constexpr int kFirstFineDiagonal = 9;

struct BlockEnergy {
  float coarse = 0;
  float fine = 0;  // the mean square of 21 coefficients
};

BlockEnergy measure(const BlockDct::Block& coefficients) {
  BlockEnergy energy;
  for (int i = 1; i < kSide * kSide; ++i) {
    const float square = coefficients(i) * coefficients(i);
    if (i / kSide + i % kSide < kFirstFineDiagonal) {
      energy.coarse += square;
    } else {
      energy.fine += square / 21;
    }
  }
  return energy;
}

bool has_flat_side(const BlockDct::Block& block) {
  const auto flat = [](const auto& line) { return line.minCoeff() == line.maxCoeff(); };
  return flat(block.row(0)) || flat(block.row(kSide - 1)) || flat(block.col(0)) ||
         flat(block.col(kSide - 1));
}

double deviation_of_smoothest(std::vector<BlockEnergy> blocks) {
  const auto end = blocks.begin() + std::min(std::ssize(blocks), 50 + std::ssize(blocks) / 50);
  std::ranges::nth_element(blocks.begin(), end - 1, blocks.end(), {}, &BlockEnergy::coarse);
  const auto median = blocks.begin() + (end - blocks.begin()) / 2;
  std::ranges::nth_element(blocks.begin(), median, end, {}, &BlockEnergy::fine);
  return std::sqrt(median->fine / 0.9686);  // the median of χ²(21) / 21
}

// E clip(x + n), for x and n in units of n's deviation, and clipping from 0 to `top`.
double clipped_mean(double x, double top) {
  const auto ramp = [](double at) {
    return at * std::erfc(-at / std::numbers::sqrt2) / 2 +
           std::exp(-at * at / 2) / std::sqrt(2 * std::numbers::pi);
  };
  return ramp(x) - ramp(x - top);
}

}  // namespace

double estimate_noise(const Image& image) {
  const ImageStatistics range = statistics(image);
  const float span = range.greatest - range.least;
  if (span == 0 || std::min(image.width, image.height) < kSide) return 0;
  const int stride = std::max(
      2, static_cast<int>(std::sqrt(static_cast<double>(image.values.size()) / kMostBlocks)));
  const BlockDct dct;
  std::vector<BlockEnergy> all;
  std::vector<BlockEnergy> telling;  // neither clipped nor painted flat
  for (int channel = 0; channel < image.channels; ++channel) {
    for (int top = 0; top + kSide <= image.height; top += stride) {
      for (int left = 0; left + kSide <= image.width; left += stride) {
        const BlockDct::Block block = BlockDct::Block::NullaryExpr(
            [&](Eigen::Index y, Eigen::Index x) { return image.at(top + y, left + x, channel); });
        all.push_back(measure(dct.forward((block.array() - range.least) / span)));
        if (block.minCoeff() > range.least && block.maxCoeff() < range.greatest &&
            !has_flat_side(block)) {
          telling.push_back(all.back());
        }
      }
    }
  }
  return span * deviation_of_smoothest(telling.size() > all.size() / 20 ? telling : all);
}

void undo_clipping_bias(Image& image, double deviation) {
  // The inverse, tabulated by bisection. Its slope is at most two where the noise is weak.
  constexpr int kLevels = 4096;
  std::vector<float> shifts(kLevels + 2);
  for (int level = 0; level <= kLevels; ++level) {
    const double seen = 1.0 * level / kLevels;
    double low = 0;
    double high = 1;
    for (int halving = 0; halving < 20 && std::min(seen, 1 - seen) < 4 * deviation; ++halving) {
      const double middle = (low + high) / 2;
      (deviation * clipped_mean(middle / deviation, 1 / deviation) < seen ? low : high) = middle;
      shifts[level] = static_cast<float>(middle - seen);
    }
  }
  for (float& value : image.values) {
    const float position = std::clamp(value, 0.0F, 1.0F) * kLevels;
    const auto level = static_cast<int>(position);
    value = std::clamp(value + std::lerp(shifts[level], shifts[level + 1], position - level), 0.0F,
                       1.0F);
  }
}

}  // namespace lowdim
