#include <doctest/doctest.h>

#include "learning/exact_terms.h"
#include "learning/gradient_scaling.h"
#include "learning/local_term.h"
#include "learning/spectral_terms.h"
#include "samples.h"

namespace lowdim::test {
namespace {

constexpr int kKernel = 9;

FilterBank with_duplicate(FilterBank bank) {
  std::ranges::copy(bank.filter(0), bank.filter(1).begin());
  return bank;
}

double local_gradient_error(const FilterBank& bank, const Image& crops, double step) {
  Compute compute(2);
  LocalTerm term(compute, bank, crops.width, crops.height, crops.channels);
  term.set_crops(crops.values);
  std::vector<float> gradient(bank.taps.size());
  const double value = term.add_gradient(bank.taps, 2, gradient);
  CHECK(value == doctest::Approx(term.value(bank.taps)).scale(0).epsilon(5e-3));
  const auto twice = [&](const std::vector<float>& taps) {
    std::vector<float> ignored(taps.size());
    return 2 * term.add_gradient(taps, 1, ignored);
  };
  return gradient_error(twice, bank.taps, gradient, step);
}

double spectral_gradient_error(const FilterBank& bank, const ObjectiveWeights& weights) {
  Compute compute(2);
  const Ensemble ensemble(compute, {leaves(90, 80)}, kKernel);
  SpectralTerms terms(compute, bank,
                      ensemble.power_spectrum(compute, SpectralTerms::grid(kKernel)));
  std::vector<float> gradient(bank.taps.size());
  terms.evaluate(bank.taps, weights, gradient);
  const auto value = [&](const std::vector<float>& taps) {
    std::vector<float> ignored(taps.size());
    return terms.evaluate(taps, weights, ignored).weighted(weights);
  };
  return gradient_error(value, bank.taps, gradient, 2e-3);
}

}  // namespace

TEST_CASE("the local term's gradient matches finite differences") {
  const FilterBank bank = random_bank(5, kKernel);
  Image crops = leaves(60, 50, 3);
  SUBCASE("on textured crops") { CHECK(local_gradient_error(bank, crops, 2e-3) < 2e-3); }
  SUBCASE("with a flat crop and a black one") {
    std::ranges::fill(crops.plane(0), 0.3F);
    std::ranges::fill(crops.plane(1), 0.0F);
    CHECK(local_gradient_error(bank, crops, 1e-2) < 1e-2);
  }
  SUBCASE("with duplicate filters") {
    CHECK(local_gradient_error(with_duplicate(bank), crops, 2e-3) < 1e-2);
  }
}

TEST_CASE("the spectral terms' gradients match finite differences") {
  const FilterBank bank = random_bank(5, kKernel);
  CHECK(spectral_gradient_error(bank, {0, 1, 0}) < 2e-3);
  CHECK(spectral_gradient_error(bank, {0, 0, 1}) < 2e-3);
  CHECK(spectral_gradient_error(with_duplicate(bank), {0, 1, 0}) < 2e-3);
  CHECK(spectral_gradient_error(with_duplicate(bank), {0, 0, 1}) < 2e-2);
}

TEST_CASE("the spectral terms estimate the exact ones") {
  Compute compute(2);
  const FilterBank bank = random_bank(4, kKernel);
  const Ensemble ensemble(compute, {leaves(300, 280), leaves(700, 200, 1, 2)}, kKernel);
  SpectralTerms terms(compute, bank,
                      ensemble.power_spectrum(compute, SpectralTerms::grid(kKernel)));
  std::vector<float> gradient(bank.taps.size());
  const ObjectiveTerms estimate = terms.evaluate(bank.taps, {}, gradient);
  const ObjectiveTerms exact = exact_terms(compute, ensemble, bank);
  CHECK(estimate.reconstruction / exact.reconstruction ==
        doctest::Approx(1).scale(0).epsilon(0.05));
  CHECK(estimate.diversity / exact.diversity == doctest::Approx(1).scale(0).epsilon(0.05));
}

TEST_CASE("gradient scaling is symmetric, and favours the weak frequencies") {
  Compute compute(1);
  const Ensemble ensemble(compute, {leaves(200, 200)}, kKernel);
  GradientScaling scaling(kKernel, ensemble.power_spectrum(compute, SpectralTerms::grid(kKernel)),
                          0.25);
  const auto product = [&](const std::vector<float>& a, std::vector<float> b) {
    scaling.apply(b);
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const std::vector<float> a = normal(std::size_t{kKernel} * kKernel, 1);
  const std::vector<float> b = normal(a.size(), 2);
  CHECK(product(a, b) == doctest::Approx(product(b, a)).scale(0).epsilon(1e-4));
  const std::vector<float> flat(a.size(), 1);
  std::vector<float> checkered = flat;
  for (std::size_t i = 0; i < a.size(); i += 2) checkered[i] = -1;
  CHECK(product(checkered, checkered) > 3 * product(flat, flat));
}

}  // namespace lowdim::test
