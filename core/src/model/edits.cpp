#include "model/edits.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/eigenvalues.h"
#include "lowdim/error.h"
#include "model/coarse_map.h"

namespace lowdim {
namespace {

template <class Change>
void edit(Compute& compute, CovarianceMap& map, MapEdit record, const Change& change) {
  const auto rule = [&](int /*cell*/, std::span<float> eigenvalues) {
    for (float& value : eigenvalues) value = std::max(value, 0.0F);  // rounding
    change(eigenvalues);
    return 0.0;
  };
  apply_to_eigenvalues(compute, map.matrices, rule, &map.matrices);
  map.edits.push_back(std::move(record));
}

void zero_below(std::span<float> eigenvalues, double threshold) {
  std::ranges::replace_if(eigenvalues, [&](float value) { return value < threshold; }, 0.0F);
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
  const Bytes compressed = encode_coarse_map(compute, map.matrices, step);
  map.matrices = decode_coarse_map(compute, compressed, map.matrices.shape());
  map.edits.push_back({"quantize", step, compressed.size()});
}

std::optional<double> bits_per_pixel(const CovarianceMap& map) {
  if (map.edits.empty() || map.edits.back().compressed_bytes == 0) return std::nullopt;
  return 8 * static_cast<double>(map.edits.back().compressed_bytes) / map.source.width /
         map.source.height;
}

}  // namespace lowdim
