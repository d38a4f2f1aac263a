#include "learning/weight_tuning.h"

#include <algorithm>
#include <numeric>

#include "model/filter_bank.h"

namespace lowdim {
namespace {

// The paper suggests 1%. This keeps the exact error under 2% though it is judged on an estimate.
constexpr double kMostReconstructionError = 0.015;

constexpr double kDeadShare = 0.01;  // of the filters' mean energy
constexpr double kDuplicateCorrelation = 0.95;
constexpr double kMostWeight = 1e5;

// Past this the local term has no say, and a filter that still dies is one too many for the images.
constexpr double kMostDiversity = 40;

}  // namespace

std::vector<int> redundant_filters(const Compute& compute, const FilterBank& bank) {
  const std::vector<Image> spectra = amplitude_spectra(compute, bank, 2 * bank.size);
  const auto alike = [&](int i, int j) {
    const std::vector<float>& a = spectra[i].values;
    const std::vector<float>& b = spectra[j].values;
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) >
           kDuplicateCorrelation * std::sqrt(energy(a) * energy(b));
  };
  std::vector<int> redundant;
  for (int i = 0; i < bank.count; ++i) {
    bool spare = energy(bank.filter(i)) < kDeadShare * energy(bank.taps) / bank.count;
    for (int j = 0; j < i && !spare; ++j) spare = alike(i, j);
    if (spare) redundant.push_back(i);
  }
  return redundant;
}

ObjectiveWeights tune(ObjectiveWeights weights, TunedWeights tuned, double reconstruction_error,
                      bool any_redundant) {
  // The error grows with μ/λ, so λ follows μ.
  double factor = 1;
  if (tuned.diversity && any_redundant && weights.diversity < kMostDiversity) {
    weights.diversity *= factor = 2;
  }
  if (reconstruction_error > kMostReconstructionError) {
    factor *= std::min(4.0, 1.25 * reconstruction_error / kMostReconstructionError);
  }
  if (tuned.reconstruction) {
    weights.reconstruction = std::min(std::round(weights.reconstruction * factor), kMostWeight);
  }
  return weights;
}

}  // namespace lowdim
