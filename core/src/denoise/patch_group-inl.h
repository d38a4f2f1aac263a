// Shrinks the eigenvalues of one group of similar patches.
#if defined(LOWDIM_PATCH_GROUP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_PATCH_GROUP_INL_H
#undef LOWDIM_PATCH_GROUP_INL_H
#else
#define LOWDIM_PATCH_GROUP_INL_H
#endif

#include <cmath>
#include <numeric>
#include <span>

#include "compute/small_matrices-inl.h"
#include "denoise/shrinkage.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// For a row of a patch.
using RunTag = hn::CappedTag<float, kLargestPatch>;
inline constexpr int kRunLanes = hn::MaxLanes(RunTag());

// The patches, less their mean, are the rows of Y. Their covariance has the eigenvalues of
// G = Y Yᵀ / (members − 1), which stays small however many channels there are. Each rule is a
// rational function of G, so no eigenvector is ever found.
class PatchGroup {
 public:
  PatchGroup(const ShrinkagePass& pass, int channels, float* work)
      : pass_(pass),
        channels_(channels),
        samples_(channels * pass.patch * pass.patch),
        next_(work),
        noisy_(take(pass.members, round_up(samples_, kLanes))),
        guide_(take(noisy_.rows, noisy_.columns)),
        noisy_mean_(take(1, noisy_.columns)),
        guide_mean_(take(1, noisy_.columns)),
        guide_transposed_(take(noisy_.columns, noisy_.rows)),
        noisy_transposed_(take(noisy_.columns, noisy_.rows)),
        squares_{take(pass.members, pass.members), take(pass.members, pass.members),
                 take(pass.members, pass.members)} {}

  // The same, but cleaner: [member][channel][row][column], less mean().
  const Matrix& estimates() const { return noisy_; }
  const float* mean() const { return noisy_mean_.values; }

  // Keeps the eigenvalues above the threshold t: each is multiplied by λᵖ / (λᵖ + tᵖ).
  void threshold(const PaddedPlanes& noisy, std::span<const std::ptrdiff_t> corners,
                 float variance) {
    gather(noisy, corners, guide_, noisy_mean_);
    shrink_mean(noisy_mean_, variance,
                [](float detail, float noise) { return noise < detail ? 1 - noise / detail : 0; });
    if (is_flat(variance)) return;
    auto [low, high, spare] = squares_;
    const double edge = std::pow(1 + std::sqrt(1.0 * samples_ / pass_.members), 2);
    const float level = resolvent(variance * pass_.strength * edge, low);

    // t/(λ + t) and λ/(λ + t) lie in 0 to 1, so their powers keep their precision.
    scale(level, low);
    multiply(low, low, spare);
    mix(1, spare, -2, low, high);
    high.add_identity(1);
    std::swap(low, spare);
    for (int power = 2; power < pass_.sharpness; power *= 2) {
      for (Matrix* side : {&low, &high}) {
        multiply(*side, *side, spare);
        std::swap(*side, spare);
      }
    }
    mix(1, low, 1, high, low);
    invert(low, next_);
    multiply(low, high, spare);
    multiply(spare, guide_, noisy_);
  }

  // The Wiener filter C (C + s)⁻¹, for the covariance C of the guide's patches X. Writing Y = X + R
  // keeps large terms from cancelling: the estimates are Fᵀ X, F = I + (X Xᵀ + s)⁻¹ (X Rᵀ − s).
  // Returns the weight of the estimates, which is less where more was kept.
  float wiener(const PaddedPlanes& noisy, const PaddedPlanes& guide,
               std::span<const std::ptrdiff_t> corners, float variance) {
    gather(guide, corners, guide_, guide_mean_);
    gather(noisy, corners, noisy_, noisy_mean_);
    shrink_mean(guide_mean_, variance,
                [](float detail, float noise) { return detail / (detail + noise); });
    if (is_flat(variance)) return 1;
    const auto [inverse, products, filter] = squares_;
    const float level = resolvent(variance * pass_.strength, inverse);
    mix(1, noisy_, -1, guide_, noisy_);
    transpose(noisy_, noisy_transposed_);
    multiply(guide_transposed_.top(samples_), noisy_transposed_, products);
    products.add_identity(-level);
    multiply(inverse, products, filter);
    filter.add_identity(1);
    multiply(filter, guide_, noisy_);
    return std::pow(1 + energy_ / (level * static_cast<float>(samples_)), -0.75F);
  }

 private:
  // Patch rows are copied as whole vectors, which run past the last one.
  Matrix take(int rows, int columns) {
    const Matrix matrix{next_, rows, columns};
    next_ += round_up(matrix.size(), kMaxLanes) + 2 * kMaxLanes;
    std::fill(matrix.values, next_, 0.0F);
    return matrix;
  }

  HWY_NOINLINE void gather(const PaddedPlanes& planes, std::span<const std::ptrdiff_t> corners,
                           const Matrix patches, const Matrix mean) const {
    const int patch = pass_.patch;
    const std::ptrdiff_t pitch = planes.pitch();
    for (int member = 0; member < patches.rows; ++member) {
      float* to = patches.row(member);
      for (int channel = 0; channel < channels_; ++channel) {
        const float* from = planes.row(channel, 0) + corners[member];
        for (int a = 0; a < patch; ++a, from += pitch, to += patch) {
          LOWDIM_UNROLLED for (int b = 0; b < kLargestPatch; b += kRunLanes) {
            hn::StoreU(hn::LoadU(RunTag(), from + b), RunTag(), to + b);
          }
        }
      }
    }
    for (int at = 0; at < patches.columns; at += kLanes) {
      Vec sums[2] = {zero(), zero()};
      for (int member = 0; member < patches.rows; member += 2) {
        sums[0] += load(patches.row(member) + at);
        sums[1] += load(patches.row(member + 1) + at);
      }
      const Vec average = (sums[0] + sums[1]) * splat(1 / static_cast<float>(patches.rows));
      store(average, mean.values + at);
      for (int member = 0; member < patches.rows; ++member) {
        store(load(patches.row(member) + at) - average, patches.row(member) + at);
      }
    }
  }

  // Stores (X Xᵀ + s)⁻¹ and returns s: `variance` for each member, or what floats can resolve.
  float resolvent(double variance, const Matrix result) {
    transpose(guide_, guide_transposed_);
    multiply(guide_transposed_.top(samples_), guide_transposed_, result);
    energy_ = result.trace();
    const auto level = static_cast<float>(std::max(variance * (pass_.members - 1), 2e-6 * energy_));
    result.add_identity(level);
    invert(result, next_);
    return level;
  }

  // If so, the estimates are all the mean, and the algebra is saved.
  bool is_flat(float variance) const {
    const float limit = pass_.flat * variance * static_cast<float>(samples_);
    Vec sums[2] = {zero(), zero()};
    for (std::ptrdiff_t at = 0; at < guide_.size(); at += 2 * kLanes) {
      LOWDIM_UNROLLED for (int i = 0; i < 2; ++i) {
        const Vec values = load(guide_.values + at + i * kLanes);
        sums[i] = hn::MulAdd(values, values, sums[i]);
      }
    }
    if (sum_lanes(sums[0] + sums[1]) >= limit * static_cast<float>(pass_.members - 1)) return false;
    std::fill_n(noisy_.values, noisy_.size(), 0.0F);
    return true;
  }

  // The mean patch has 1/members of the noise's variance, which shows where the image is flat. Its
  // detail is multiplied by gain(the variance of the detail in `judged`, that noise).
  void shrink_mean(const Matrix judged, float variance, float (*gain)(float, float)) const {
    const int area = pass_.patch * pass_.patch;
    const auto count = static_cast<float>(area);
    const float noise = variance * pass_.mean_strength / static_cast<float>(pass_.members);
    for (int first = 0; first < samples_ && noise > 0; first += area) {
      const std::span noisy(noisy_mean_.values + first, area);
      const std::span guide(judged.values + first, area);
      const float guide_level = std::reduce(guide.begin(), guide.end()) / count;
      const float detail =
          std::transform_reduce(
              guide.begin(), guide.end(), 0.0F, std::plus(),
              [=](float value) { return (value - guide_level) * (value - guide_level); }) /
          count;
      const float kept = gain(detail, noise);
      const float level = std::reduce(noisy.begin(), noisy.end()) / count;
      for (float& value : noisy) value = level + kept * (value - level);
    }
  }

  const ShrinkagePass pass_;
  const int channels_;
  const int samples_;  // in a patch
  float* next_;        // free work
  const Matrix noisy_;
  const Matrix guide_;
  const Matrix noisy_mean_;
  const Matrix guide_mean_;
  const Matrix guide_transposed_;
  const Matrix noisy_transposed_;
  const std::array<Matrix, 3> squares_;
  float energy_ = 0;  // tr X Xᵀ
};

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
