#include "learning/local_term.h"

#include <algorithm>
#include <cmath>

#include "compute/eigenvalues.h"

namespace lowdim {
namespace {

// Added to each eigenvalue where there is a gradient. Floats resolve no less beside a mean of one.
constexpr float kSmoothing = 1e-7F;

}  // namespace

LocalTerm::LocalTerm(Compute& compute, const FilterBank& bank, int width, int height, int crops)
    : LocalTerm(compute, bank,
                {.width = width,
                 .height = height,
                 .settings = kWindows,
                 .edges = MapLayout::Edges::kInside,
                 .images = crops}) {}

LocalTerm::LocalTerm(Compute& compute, const FilterBank& bank, const MapLayout& layout)
    : compute_(compute),
      map_operator_(compute, bank, layout),
      covariances_(layout.field(bank)),
      gradient_(bank.taps.size()) {}

void LocalTerm::compute_covariances(std::span<const float> taps) {
  map_operator_.set_filters(taps);
  map_operator_.compute_map(covariances_);
}

double LocalTerm::value(std::span<const float> taps) {
  compute_covariances(taps);
  const auto trace_root = [](int /*cell*/, std::span<float> eigenvalues) {
    double sum = 0;
    for (const float eigenvalue : eigenvalues) sum += std::sqrt(std::max(eigenvalue, 0.0F));
    return sum;
  };
  return apply_to_eigenvalues(compute_, covariances_, trace_root) / windows();
}

double LocalTerm::add_gradient(std::span<const float> taps, double weight,
                               std::span<float> gradient) {
  compute_covariances(taps);
  const auto differentiate = [](int /*cell*/, std::span<float> eigenvalues) {
    double sum = 0;
    for (float& eigenvalue : eigenvalues) {
      const float root = std::sqrt(std::max(eigenvalue, 0.0F) + kSmoothing);
      sum += root;
      eigenvalue = 0.5F / root;
    }
    return sum;
  };
  const double sum = apply_to_eigenvalues(compute_, covariances_, differentiate, &covariances_);
  map_operator_.filter_gradient(covariances_, gradient_);
  const auto scale = static_cast<float>(weight / windows());
  for (std::size_t i = 0; i < gradient.size(); ++i) gradient[i] += scale * gradient_[i];
  return sum / windows();
}

}  // namespace lowdim
