#include "denoise/shrinkage.h"

#include <algorithm>
#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "denoise/shrinkage.cpp"
#include <hwy/foreach_target.h>

#include "denoise/patch_group-inl.h"
#include "denoise/patch_search-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

void add_estimates(Shrinkage::Work& work, const PatchGroup& group,
                   std::span<const std::ptrdiff_t> corners, float weight) {
  const int patch = work.pass.patch;
  const std::ptrdiff_t pitch = work.sums.pitch();
  const Matrix estimates = group.estimates();
  const RunTag tag;
  // Members innermost, since they overlap less than one member's rows follow each other.
  for (int channel = 0; channel < work.sums.channels(); ++channel) {
    for (int a = 0; a < patch; ++a) {
      LOWDIM_UNROLLED for (int b = 0; b < kLargestPatch; b += kRunLanes) {
        const int sample = (channel * patch + a) * patch + b;
        const auto taper = hn::Set(tag, weight * work.taper[a]) * hn::LoadU(tag, &work.taper[b]);
        const auto mean = hn::LoadU(tag, group.mean() + sample);
        const float* from = estimates.values + sample;
        float* plane = work.sums.row(channel, 0) + a * pitch + b;
        for (const std::ptrdiff_t corner : corners) {
          const auto sum =
              hn::MulAdd(taper, hn::LoadU(tag, from) + mean, hn::LoadU(tag, plane + corner));
          hn::StoreU(sum, tag, plane + corner);
          from += estimates.columns;
        }
      }
    }
  }
  for (const std::ptrdiff_t corner : corners) work.weights.row(0, 0)[corner] += weight;
}

// The grid includes the first and the last patch, so that every pixel is covered.
HWY_INLINE bool on_grid(const Shrinkage::Work& work, int position, int length) {
  const int last = length - work.pass.patch;
  return position <= last && (position == 0 || position == last ||
                              (position + work.grid_shift) % work.pass.stride == 0);
}

// From four pixels of each patch.
HWY_INLINE float brightness(const PaddedPlanes& luma, int patch,
                            std::span<const std::ptrdiff_t> corners) {
  const float* upper = luma.row(0, 1);
  const float* lower = luma.row(0, patch - 2);
  float sum = 0;
  for (const std::ptrdiff_t left : corners) {
    const std::ptrdiff_t right = left + patch - 2;
    sum += (upper[left + 1] + upper[right]) + (lower[left + 1] + lower[right]);
  }
  return sum / static_cast<float>(4 * corners.size());
}

void shrink_tile(Shrinkage::Work& work, Shrinkage::Tile tile, int side, float* scratch) {
  const ShrinkagePass& pass = work.pass;
  const auto& [noisy, guide, luma, curve] = work.inputs;
  const PatchSearch search({luma.row(0, 0), luma.width(), luma.height(), luma.pitch()}, pass.patch,
                           pass.search, scratch);
  PatchGroup group(pass, noisy.channels(), scratch + pass.search * pass.search);
  std::ptrdiff_t storage[64];
  const std::span corners(storage, pass.members);
  for (int row = tile.top; row < tile.top + side; ++row) {
    if (!on_grid(work, row, guide.height())) continue;
    for (int column = tile.left; column < tile.left + side; ++column) {
      if (!on_grid(work, column, guide.width())) continue;
      search.find(row, column, corners);
      const float variance = curve(brightness(luma, pass.patch, corners));
      float weight = 1;
      if (pass.rule == ShrinkagePass::Rule::kThreshold) {
        group.threshold(noisy, corners, variance);
      } else {
        weight = group.wiener(noisy, guide, corners, variance);
      }
      add_estimates(work, group, corners, weight / variance);
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

// A search and a patch fit across a tile, so tiles that do not touch can add their estimates at the
// same time, and each pixel's sum has one order.
constexpr int kTileSide = 60;
constexpr std::size_t kTilesInStep = 16;

std::vector<std::vector<Shrinkage::Tile>> batches_of_tiles(int height, int width) {
  std::vector<std::vector<Shrinkage::Tile>> batches;
  for (int parity = 0; parity < 4; ++parity) {
    std::size_t count = 0;
    for (int top = parity / 2 * kTileSide; top < height; top += 2 * kTileSide) {
      for (int left = parity % 2 * kTileSide; left < width; left += 2 * kTileSide) {
        if (count++ % kTilesInStep == 0) batches.emplace_back();
        batches.back().push_back({top, left});
      }
    }
  }
  return batches;
}

// exp(−u²/2), for u from −1 to 1.
std::array<float, kLargestPatch> taper(int patch) {
  std::array<float, kLargestPatch> weights{};
  for (int t = 0; t < patch; ++t) {
    weights[t] = static_cast<float>(std::exp(-0.5 * std::pow(2.0 * t / (patch - 1) - 1, 2)));
  }
  return weights;
}

}  // namespace

Shrinkage::Shrinkage(Compute& compute, const ShrinkagePass& pass, int grid_shift,
                     const Inputs& inputs)
    : compute_(compute),
      work_{pass,
            grid_shift,
            inputs,
            taper(pass.patch),
            PaddedPlanes(inputs.noisy.channels(), inputs.noisy.height(), inputs.noisy.width()),
            PaddedPlanes(1, inputs.noisy.height(), inputs.noisy.width())},
      batches_(batches_of_tiles(inputs.noisy.height(), inputs.noisy.width())) {}

int Shrinkage::count_steps(int height, int width) {
  return static_cast<int>(batches_of_tiles(height, width).size());
}

void Shrinkage::step() {
  const auto kernel = LOWDIM_KERNEL(compute_, shrink_tile);
  const ShrinkagePass& pass = work_.pass;
  const std::size_t samples = work_.sums.channels() * pass.patch * pass.patch + kMaxLanes;
  const std::size_t floats =
      pass.search * pass.search + (4 * samples + 3 * pass.members) * (pass.members + 2 * kMaxLanes);
  const std::vector<Tile>& tiles = batches_[next_++];
  compute_.for_each(static_cast<int>(tiles.size()), floats, [&](int tile, float* scratch) {
    kernel(work_, tiles[tile], kTileSide, scratch);
  });
}

// A pixel's total weight is that of the patches' corners, spread by the taper.
PaddedPlanes Shrinkage::finish() {
  PaddedPlanes& sums = work_.sums;
  const int width = sums.width();
  compute_.for_each(sums.height(), 2 * sums.pitch(), [&](int row, float* scratch) {
    float* down = scratch;
    float* total = scratch + width;
    std::fill_n(scratch, 2 * width, 0.0F);
    for (int a = 0; a < std::min(work_.pass.patch, row + 1); ++a) {
      const float* weights = work_.weights.row(0, row - a);
      for (int x = 0; x < width; ++x) down[x] += work_.taper[a] * weights[x];
    }
    for (int b = 0; b < work_.pass.patch; ++b) {
      for (int x = b; x < width; ++x) total[x] += work_.taper[b] * down[x - b];
    }
    for (int channel = 0; channel < sums.channels(); ++channel) {
      float* values = sums.row(channel, row);
      std::transform(values, values + width, total, values, std::divides());
    }
  });
  return std::move(sums);
}

}  // namespace lowdim
#endif
