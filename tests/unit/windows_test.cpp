// Scales and foveated windows.
#include <doctest/doctest.h>

#include <numeric>
#include <type_traits>

#include "model/covariance_map.h"
#include "model/fovea.h"
#include "model/model_files.h"
#include "plain_map.h"
#include "samples.h"
#include "synthesis/synthesis_solver.h"

namespace lowdim::test {
namespace {

MapLayout foveated(int width, int height, int channels, const Foveation& foveation, int scales = 1,
                   Statistic statistic = Statistic::kCovariance) {
  return {width, height, channels, {1, 1, statistic, scales, foveation}};
}

// Each window's weights by the definition, times the products at every pixel.
std::vector<double> plain_foveated_map(const FilterBank& bank, const MapLayout& layout,
                                       std::span<const float> pixels) {
  MapLayout every_pixel = layout;
  every_pixel.settings.foveation.reset();
  const std::vector<double> products = PlainMap(bank, every_pixel, pixels).map();
  const FoveatedWindows windows = layout.foveated_windows();
  std::vector<FoveatedWindows::Place> places;
  for (int y = 0; y < layout.height; ++y) {
    for (int x = 0; x < layout.width; ++x) places.push_back(windows.place(x, y));
  }
  const std::size_t entries = products.size() / places.size();
  std::vector<double> map(entries * windows.count());
  std::vector<double> weights(places.size());
  for (int index = 0; index < windows.count(); ++index) {
    const FoveatedWindows::Window window = windows.windows()[index];
    std::ranges::transform(places, weights.begin(), [&](FoveatedWindows::Place place) {
      const double along = place.ring - window.ring;
      const double across = std::remainder(place.spoke - window.spoke, windows.spokes());
      return std::exp(-(along * along + across * across) / 2);
    });
    const double sum = std::reduce(weights.begin(), weights.end());
    for (std::size_t entry = 0; entry < entries; ++entry) {
      map[entry * windows.count() + index] =
          std::inner_product(weights.begin(), weights.end(), &products[entry * places.size()],
                             0.0) /
          sum;
    }
  }
  return map;
}

// ⟨G, C⟩ over whole matrices.
double inner_product(std::span<const MatrixField> slopes, std::span<const MatrixField> map) {
  double sum = 0;
  for (std::size_t scale = 0; scale < map.size(); ++scale) {
    const MatrixField::Shape& shape = map[scale].shape();
    for (int cell = 0; cell < shape.cells(); ++cell) {
      for (int at = 0; at < shape.order * shape.order; ++at) {
        sum += double{slopes[scale].at(cell, at / shape.order, at % shape.order)} *
               map[scale].at(cell, at / shape.order, at % shape.order);
      }
    }
  }
  return sum;
}

void spoil_scratch(Compute& compute) {
  compute.for_each(4 * compute.threads(), 1 << 19,
                   [](int /*task*/, float* scratch) { std::fill_n(scratch, 1 << 19, NAN); });
}

TEST_CASE("a foveated map follows the definition, with the fixation anywhere") {
  MapLayout lifted = foveated(35, 70, 1, {1, 34, 0, 6});
  lifted.components = 2;
  for (const MapLayout& layout :
       {foveated(101, 67, 1, {0.5, 50, 33, 4}), foveated(8, 8, 3, {1.5, 3.5, 3.5, 1}), lifted,
        foveated(83, 49, 3, {0.8, -30.2, 70, 9}, 1, Statistic::kVariance),
        foveated(40, 37, 1, {0.05, -60, 10, 2}), foveated(33, 90, 1, {0.5, 5000, 0, 3})}) {
    const FilterBank bank = random_bank(3, 4);
    const std::vector<float> pixels = leaves(layout.width, layout.height * layout.planes()).values;
    const std::vector<double> expected = plain_foveated_map(bank, layout, pixels);
    REQUIRE(!expected.empty());
    for (const Simd& simd : available_simd()) {
      INFO(layout.width, "x", layout.height, " on ", std::string(simd.name));
      Compute compute(2, simd.name);
      spoil_scratch(compute);
      MatrixField map(layout.field(bank));
      LayerOperator(compute, bank, layout).compute_moments(pixels, map);
      CHECK(worst_error(flattened(map), expected) < 2e-3);
    }
  }
}

TEST_CASE("the gradient through all scales is the map's, and the same on any number of threads") {
  MapLayout lifted = foveated(70, 35, 1, {1, 69, 0, 6}, 2);
  lifted.components = 3;
  MapLayout lifted_grid{45, 31, 3, {12, 3, Statistic::kCovariance, 2}};
  lifted_grid.components = 2;
  for (const MapLayout& layout :
       {MapLayout{61, 47, 1, {33, 7, Statistic::kCovariance, 4}}, lifted_grid, lifted,
        foveated(141, 75, 1, {0.5, 30, 33, 4}, 3), foveated(37, 45, 3, {0.8, 18, 22, 3}, 2),
        foveated(50, 33, 3, {0.4, -20, 9, 3}, 2, Statistic::kVariance)}) {
    const Banks banks(random_bank(3, 7));
    const std::vector<float> pixels = normal(layout.values(), 2);
    std::vector<MatrixField> map = MapPyramid::fields(banks, layout);
    std::vector<MatrixField> slopes;
    slopes.reserve(map.size());
    for (const MatrixField& field : map) {
      slopes.push_back(field_of(field.shape(), normal(flattened(field).size(), slopes.size())));
    }
    for (const Simd& simd : available_simd()) {
      INFO(layout.width, "x", layout.height, " on ", std::string(simd.name));
      std::vector<std::vector<float>> results;
      for (const int threads : {1, 3}) {
        Compute compute(threads, simd.name);
        spoil_scratch(compute);
        MapPyramid pyramid(compute, banks, layout, 1);
        std::vector<float> gradient(pixels.size());
        pyramid.compute_map(pixels, map);
        pyramid.pixel_gradient(slopes, gradient);
        results.push_back(gradient);
        for (const MatrixField& field : map) results.back().append_range(flattened(field));
        const auto value = [&](const std::vector<float>& at) {
          pyramid.compute_map(at, map);
          return inner_product(slopes, map);
        };
        // The map is quadratic, so a central difference is exact at any step.
        if (threads == 1) CHECK(gradient_error(value, pixels, gradient, 30) < 1e-5);
      }
      CHECK(results[0] == results[1]);
    }
  }
}

// Its parts refer to its own target.
static_assert(!std::is_move_constructible_v<MapLoss>);

TEST_CASE("the loss over several scales, with the mean's term, agrees with finite differences") {
  Compute compute(2);
  for (const MapSettings& settings : {MapSettings{16, 4, Statistic::kCovariance, 3},
                                      foveated(41, 35, 1, {0.8, 9, 20, 4}, 2).settings}) {
    MapLoss loss(compute, analyze(compute, leaves(41, 35), builtin_bank(4), settings));
    loss.set_distance({.whitening = 0.5, .overlap = 0.7, .mean_weight = 300});
    const std::vector<float> point = leaves(41, 35, 1, 2).values;
    std::vector<float> gradient(point.size());
    std::vector<float> unused(point.size());
    loss(point, gradient);
    const auto value = [&](const std::vector<float>& at) { return loss(at, unused); };
    CHECK(gradient_error(value, point, gradient, 5e-3) < 5e-3);
  }
}

TEST_CASE(
    "from coarse to fine, synthesis gives the same bits on any threads and after a checkpoint") {
  Compute one(1);
  Compute three(3);
  const SynthesisOptions options{.steps = 90};
  for (const int channels : {1, 3}) {
    for (const MapSettings& settings : {MapSettings{32, 8, Statistic::kCovariance, 3},
                                        foveated(70, 37, 1, {1, 20, 15, 9}, 3).settings}) {
      const CovarianceMap map = analyze(one, leaves(70, 37, channels), builtin_bank(4), settings);
      SynthesisSolver whole(one, map, options);
      whole.run();
      for (SynthesisSolver first(three, map, options); !first.done(); first.step()) {
        if (first.steps() % 17 != 0) continue;
        INFO(channels, " channels, window ", settings.window, ", step ", first.steps());
        SynthesisSolver second(one, map, options);
        second.resume(first.checkpoint());
        second.run();
        CHECK(second.image().values == whole.image().values);
      }
    }
  }
}

TEST_CASE("the operator's product is the gradient of all its arrays") {
  for (const MapOptions& options : {MapOptions{.window = 64}, MapOptions{.scaling = 0.7}}) {
    MapOperator phi({37, 30}, 1, options);
    REQUIRE(phi.arrays().size() == 3);
    const std::vector<float> pixels = leaves(37, 30).values;
    const std::vector<float> cotangent = normal(phi.apply(pixels).size(), 4);
    const auto value = [&](const std::vector<float>& at) {
      const std::vector<float> map = phi.apply(at);
      return std::inner_product(map.begin(), map.end(), cotangent.begin(), 0.0);
    };
    CHECK(gradient_error(value, pixels, phi.vector_jacobian_product(pixels, cotangent), 10) < 1e-4);
  }
}

TEST_CASE("every pixel is kept or lies well within a window") {
  Random random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const double reach = trial % 3 == 0 ? 3000 : 150;
    const MapLayout layout =
        foveated(8 + random.below(90), 8 + random.below(90), 1,
                 {0.05 * std::pow(30, random.uniform()), reach * (random.uniform() - 0.3),
                  reach * (random.uniform() - 0.3), 1 + 20 * random.uniform()});
    const FoveatedWindows windows = layout.foveated_windows();
    const Fovea fovea(layout);
    int uncovered = 0;
    for (int y = 0; y < layout.height; ++y) {
      for (int x = 0; x < layout.width; ++x) {
        bool covered = fovea.holds(y, x);
        windows.for_neighbours(windows.place(x, y), [&](int, double) { covered = true; });
        uncovered += covered ? 0 : 1;
      }
    }
    INFO("trial ", trial);
    CHECK(uncovered == 0);
  }
}

TEST_CASE("a rotation leaves the response to a constant in one filter, and keeps the bank's span") {
  const FilterBank bank = random_bank(5, 6);
  const FilterBank rotated = with_one_low_pass(bank);
  const auto passes = [](double sum) { return std::abs(sum) > 1e-6; };
  CHECK(std::ranges::count_if(filter_sums(bank), passes) == 5);
  CHECK(std::ranges::count_if(filter_sums(rotated), passes) == 1);
  // FᵀF is all that a rotation keeps.
  const auto gram = [](const FilterBank& filters) {
    std::vector<double> products(filters.area() * filters.area());
    for (int i = 0; i < filters.count; ++i) {
      for (std::size_t at = 0; at < products.size(); ++at) {
        products[at] +=
            filters.filter(i)[at / filters.area()] * filters.filter(i)[at % filters.area()];
      }
    }
    return products;
  };
  CHECK(worst_error(gram(rotated), gram(bank)) < 1e-6);
  CHECK(worst_error(with_one_low_pass(rotated).taps, rotated.taps) < 1e-6);
}

}  // namespace
}  // namespace lowdim::test
