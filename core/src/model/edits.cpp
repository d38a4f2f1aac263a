#include "model/edits.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "compute/block_dct.h"
#include "compute/eigenvalues.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

template <class Change>
void edit(Compute& compute, CovarianceMap& map, MapEdit record, const Change& change) {
  const auto rule = [&](int /*cell*/, std::span<float> eigenvalues) {
    for (float& value : eigenvalues) value = std::max(value, 0.0F);  // rounding
    change(eigenvalues);
    return 0.0;
  };
  for (int scale = 0; scale < map.settings.scales; ++scale) {
    apply_to_eigenvalues(compute, map.scale(scale), rule, &map.scale(scale));
  }
  map.edits.push_back(std::move(record));
}

void zero_below(std::span<float> eigenvalues, double threshold) {
  std::ranges::replace_if(eigenvalues, [&](float value) { return value < threshold; }, 0.0F);
}

using Block = BlockDct::Block;
constexpr int kSide = BlockDct::kSide;

// Levels are [frequency][entry][block], which puts like numbers together, and each is split into
// planes of bytes, of which the higher are nearly all zero. Before them goes the step.
struct Levels {
  MatrixField::Shape shape;
  int block_columns = ceil_div(shape.columns, kSide);
  std::size_t blocks = std::size_t{1} * block_columns * ceil_div(shape.rows, kSide);
  std::size_t count = blocks * shape.entries() * kSide * kSide;
  Bytes bytes = Bytes(sizeof(float) + 4 * count);

  std::size_t index(int frequency, int entry, std::size_t block) const {
    return sizeof(float) + (std::size_t{1} * frequency * shape.entries() + entry) * blocks + block;
  }

  // The window under a block's sample, or the nearest.
  int cell(std::size_t block, int y, int x) const {
    return std::min<int>(block / block_columns * kSide + y, shape.rows - 1) * shape.columns +
           std::min<int>(block % block_columns * kSide + x, shape.columns - 1);
  }

  void put(std::size_t at, std::int64_t level) {
    const auto folded = static_cast<std::uint32_t>(level < 0 ? -2 * level - 1 : 2 * level);
    for (unsigned byte = 0; byte < 4; ++byte) bytes[at + byte * count] = folded >> (8 * byte);
  }

  std::int64_t get(std::size_t at) const {
    std::int64_t folded = 0;
    for (unsigned byte = 0; byte < 4; ++byte)
      folded |= std::int64_t{bytes[at + byte * count]} << (8 * byte);
    return folded % 2 == 1 ? -(folded + 1) / 2 : folded / 2;
  }
};

Bytes encode_coarse_map(Compute& compute, const MatrixField& matrices, double step) {
  const MatrixField roots = matrix_power(compute, matrices, 0.5, 0);
  const auto scaled_step = static_cast<float>(step * map_scale(matrices));
  const BlockDct dct;
  Levels levels{matrices.shape()};
  std::memcpy(levels.bytes.data(), &scaled_step, sizeof(float));
  compute.for_each(levels.shape.entries(), 0, [&](int entry, float* /*scratch*/) {
    std::int64_t last_mean = 0;
    for (std::size_t block = 0; block < levels.blocks; ++block) {
      const Block coefficients = dct.forward(Block::NullaryExpr([&](int y, int x) {
        return roots.plane(entry)[levels.cell(block, y, x)] / scaled_step;
      }));
      for (int frequency = 0; frequency < kSide * kSide; ++frequency) {
        const std::int64_t level = std::llround(coefficients(frequency));
        levels.put(levels.index(frequency, entry, block),
                   frequency == 0 ? level - std::exchange(last_mean, level) : level);
      }
    }
  });
  uLongf size = compressBound(levels.bytes.size());
  Bytes compressed(size);
  compress(compressed.data(), &size, levels.bytes.data(), levels.bytes.size());
  compressed.resize(size);
  return compressed;
}

MatrixField decode_coarse_map(Compute& compute, ByteView bytes, const MatrixField::Shape& shape) {
  Levels levels{shape};
  uLongf size = levels.bytes.size();
  if (uncompress(levels.bytes.data(), &size, bytes.data(), bytes.size()) != Z_OK ||
      size != levels.bytes.size()) {
    throw Error("the coarse map is damaged, or of another shape");
  }
  float step = 0;
  std::memcpy(&step, levels.bytes.data(), sizeof(float));
  const BlockDct dct;
  MatrixField roots(shape);
  compute.for_each(shape.entries(), 0, [&](int entry, float* /*scratch*/) {
    std::int64_t mean = 0;
    for (std::size_t block = 0; block < levels.blocks; ++block) {
      Block coefficients;
      for (int frequency = 0; frequency < kSide * kSide; ++frequency) {
        const std::int64_t level = levels.get(levels.index(frequency, entry, block));
        coefficients(frequency) = step * static_cast<float>(frequency == 0 ? mean += level : level);
      }
      const Block samples = dct.inverse(coefficients);
      // Backwards, so that a window's own sample comes after those that pad the block.
      for (int at = kSide * kSide - 1; at >= 0; --at) {
        roots.plane(entry)[levels.cell(block, at / kSide, at % kSide)] = samples(at);
      }
    }
  });
  return matrix_power(compute, roots, 2, 0);
}

}  // namespace

void threshold_eigenvalues(Compute& compute, CovarianceMap& map, double threshold) {
  const double scaled = threshold * std::pow(map_scale(map.matrices), 2);
  edit(compute, map, {"threshold", threshold},
       [&](std::span<float> eigenvalues) { zero_below(eigenvalues, scaled); });
}

void threshold_eigenvalues_adaptively(Compute& compute, CovarianceMap& map, double fraction) {
  edit(compute, map, {"adaptive", fraction}, [&](std::span<float> eigenvalues) {
    const double largest = std::ranges::max(eigenvalues);
    const double others = std::accumulate(eigenvalues.begin(), eigenvalues.end(), 0.0) - largest;
    zero_below(eigenvalues, std::min(fraction * others, largest));
  });
}

void raise_eigenvalues(Compute& compute, CovarianceMap& map, double power) {
  edit(compute, map, {"power", power}, [&](std::span<float> eigenvalues) {
    const double largest = std::ranges::max(eigenvalues);
    for (float& value : eigenvalues) {
      if (value > 0) value = static_cast<float>(largest * std::pow(value / largest, power));
    }
  });
}

void limit_rank(Compute& compute, CovarianceMap& map, int rank) {
  const int order = map.matrices.shape().order;
  if (rank > order) throw UsageError("rank", "{} is more than the map's {} responses", rank, order);
  edit(compute, map, {"rank", static_cast<double>(rank)}, [&](std::span<float> eigenvalues) {
    // Signs mark the ones to keep.
    for (int kept = 0; kept < rank; ++kept) *std::ranges::max_element(eigenvalues) *= -1;
    for (float& value : eigenvalues) value = std::max(-value, 0.0F);
  });
}

void quantize_map(Compute& compute, CovarianceMap& map, double step) {
  std::size_t bytes = 0;
  for (int scale = 0; scale < map.settings.scales; ++scale) {
    const Bytes compressed = encode_coarse_map(compute, map.scale(scale), step);
    map.scale(scale) = decode_coarse_map(compute, compressed, map.scale(scale).shape());
    bytes += compressed.size();
  }
  map.edits.push_back({"quantize", step, bytes});
}

std::optional<double> bits_per_pixel(const CovarianceMap& map) {
  if (map.edits.empty() || map.edits.back().compressed_bytes == 0) return std::nullopt;
  return 8 * static_cast<double>(map.edits.back().compressed_bytes) / map.source.width /
         map.source.height;
}

}  // namespace lowdim
