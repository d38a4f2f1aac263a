#include <doctest/doctest.h>

#include "plain_map.h"
#include "samples.h"

namespace lowdim::test {
namespace {

struct Results {
  std::vector<float> map;
  std::vector<float> pixel_gradient;
  std::vector<float> filter_gradient;

  bool operator==(const Results&) const = default;
};

Results run_operator(Compute& compute, const FilterBank& bank, const MapLayout& layout,
                     std::span<const float> pixels, std::span<const float> map_gradient) {
  // Whatever scratch holds must not matter.
  compute.for_each(4 * compute.threads(), 1 << 19,
                   [](int /*task*/, float* scratch) { std::fill_n(scratch, 1 << 19, NAN); });
  LayerOperator map_operator(compute, random_bank(bank.count, bank.size, 99), layout);
  MatrixField map(layout.field(bank));
  const MatrixField gradient = field_of(map.shape(), map_gradient);
  Results results{{}, std::vector<float>(pixels.size()), std::vector<float>(bank.taps.size())};
  for (int round = 0; round < 2; ++round) {  // nor what the last round left
    if (round == 1) map_operator.set_filters(bank.taps);
    map_operator.set_pixels(pixels);
    map_operator.compute_map(map);
    map_operator.filter_gradient(gradient, results.filter_gradient);
    map_operator.compute_map(map);
    map_operator.pixel_gradient(gradient, results.pixel_gradient);
  }
  results.map = flattened(map);
  return results;
}

void check_against_definition(const MapLayout& layout, int filters, int kernel) {
  INFO(layout.width, "x", layout.height, "x", layout.channels, ", ", filters, " filters of ",
       kernel, ", ", layout.settings.window, "/", layout.settings.stride);
  const FilterBank bank = random_bank(filters, kernel);
  const std::vector<float> pixels = normal(layout.values(), 2);
  const PlainMap plain(bank, layout, pixels);
  const std::vector<double> map = plain.map();
  const std::vector<float> map_gradient = normal(map.size(), 3);
  const PlainMap::Gradients gradients = plain.gradients(map_gradient);
  for (const Simd& simd : available_simd()) {
    INFO(std::string(simd.name));
    Compute one(1, simd.name);
    const Results results = run_operator(one, bank, layout, pixels, map_gradient);
    CHECK(worst_error(results.map, map) < 1e-5);
    CHECK(worst_error(results.pixel_gradient, gradients.pixels) < 1e-5);
    CHECK(worst_error(results.filter_gradient, gradients.filters) < 1e-5);
    Compute three(3, simd.name);
    CHECK(run_operator(three, bank, layout, pixels, map_gradient) == results);
  }
}

}  // namespace

TEST_CASE("the map and its gradients follow the definition at awkward sizes") {
  for (const auto& [width, height] : {std::pair{8, 8}, {37, 53}, {9, 301}, {401, 11}, {263, 271}}) {
    check_against_definition({width, height, 1, {16, 4}}, 4, 20);
  }
}

TEST_CASE("the map and its gradients follow the definition at the limits of the settings") {
  check_against_definition({31, 17, 1, {1, 1}}, 2, 1);
  check_against_definition({20, 23, 1, {8, 2}}, 2, 64);
  check_against_definition({70, 50, 1, {256, 256}}, 3, 3);
  check_against_definition({12, 9, 1, {256, 1}}, 2, 2);
  check_against_definition({9, 10, 3, {4, 3}}, 64, 2);
}

TEST_CASE("the map and its gradients follow the definition for small kernels and periodic edges") {
  for (int kernel = 1; kernel <= 6; ++kernel) {
    check_against_definition({67, 45, 2, {6, 2}, MapLayout::Edges::kPeriodic}, 3, kernel);
    check_against_definition({3, 131, 1, {5, 3}, MapLayout::Edges::kPeriodic}, 5, kernel);
    check_against_definition({128, 9, 1, {1, 1}}, 2, kernel);
  }
}

TEST_CASE("the map and its gradients follow the definition for random layouts") {
  Random random(7);
  for (int trial = 0; trial < 40; ++trial) {
    const int kernel = 1 + random.below(22);
    const int window = 1 + random.below(20);
    const bool inside = random.below(4) == 0;
    const int least = inside ? kernel + window : 8;
    const MapLayout layout{
        .width = least + random.below(trial % 4 == 0 ? 300 : 40),
        .height = least + random.below(trial % 4 == 1 ? 300 : 40),
        .channels = trial % 5 == 0 ? 3 : 1,
        .settings = {window, std::max(window / 6, 1 + random.below(window)),
                     trial % 3 == 0 ? Statistic::kVariance : Statistic::kCovariance},
        .edges = inside ? MapLayout::Edges::kInside : MapLayout::Edges::kMirrored,
        .images = inside ? 1 + random.below(3) : 1,
        .components = 1 + random.below(trial % 2 == 0 ? 3 : 1)};
    check_against_definition(layout, 2 + random.below(layout.channels == 1 ? 11 : 3), kernel);
  }
}

}  // namespace lowdim::test
