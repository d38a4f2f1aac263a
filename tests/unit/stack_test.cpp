#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "lowdim/error.h"
#include "model/layer_operator.h"
#include "model/luminance.h"
#include "model/model_files.h"
#include "plain_map.h"
#include "samples.h"
#include "synthesis/synthesis_solver.h"

namespace lowdim::test {
namespace {

Banks two_layers() { return {builtin_bank(4), texture_banks().second}; }

TEST_CASE("pooling over the whole image is the mean of a map of single pixels") {
  for (const auto& [width, height, channels] : {std::tuple{37, 141, 1}, {5, 3, 7}, {150, 20, 11}}) {
    const MapLayout layout{width, height, channels, {1, 1}, MapLayout::Edges::kPeriodic};
    const FilterBank bank = random_bank(3, channels == 1 ? 8 : 3);
    const std::vector<float> pixels = normal(layout.values(), 2);
    const PlainMap plain(bank, layout, pixels);
    const std::vector<double> map = plain.map();
    const MatrixField::Shape shape = layout.field(bank);
    const std::vector<float> slopes = normal(shape.entries(), 3);
    std::vector<double> expected(shape.entries());
    std::vector<float> map_gradient(map.size());
    for (std::size_t at = 0; at < map.size(); ++at) {
      expected[at / shape.cells()] += map[at] / shape.cells();
      map_gradient[at] = slopes[at / shape.cells()] / static_cast<float>(shape.cells());
    }
    for (const Simd& simd : available_simd()) {
      INFO(width, "x", height, "x", channels, " on ", std::string(simd.name));
      Compute compute(3, simd.name);
      WholeOperator whole(compute, bank, layout);
      SymmetricMatrix moments(shape.order);
      whole.compute_moments(pixels, moments);
      std::vector<float> actual;
      for (int i = 0; i < shape.order; ++i) {
        for (int j = i; j < shape.order; ++j) {
          actual.push_back(moments.row(j)[i]);
          moments.row(i)[j] = moments.row(j)[i] = slopes[shape.entry(i, j)];
        }
      }
      std::vector<float> gradient(pixels.size());
      whole.pixel_gradient(moments, gradient);
      CHECK(worst_error(actual, expected) < 1e-5);
      CHECK(worst_error(gradient, plain.gradients(map_gradient).pixels) < 1e-5);
    }
  }
}

TEST_CASE("the gradient through two layers agrees with finite differences") {
  for (const Simd& simd : available_simd()) {
    Compute compute(2, simd.name);
    for (const auto& [channels, statistic] :
         {std::pair{1, Statistic::kCovariance}, {3, Statistic::kVariance}}) {
      INFO(channels, " channels on ", std::string(simd.name));
      MapLoss loss(compute,
                   analyze(compute, leaves(41, 35, channels), two_layers(), {6, 3, statistic}));
      loss.set_distance({.whitening = 0.5, .overlap = 0.5});
      const std::vector<float> point = leaves(41, 35, channels, 2).values;
      std::vector<float> gradient(point.size());
      std::vector<float> unused(point.size());
      loss(point, gradient);
      const auto value = [&](const std::vector<float>& at) { return loss(at, unused); };
      CHECK(gradient_error(value, point, gradient, 5e-3) < 5e-3);
    }
  }
}

TEST_CASE("a stacked map gives the luminance, survives its file, and can be matched") {
  Compute compute(2);
  Image level(40, 40, 3);
  for (int c = 0; c < 3; ++c) std::ranges::fill(level.plane(c), 0.2F * static_cast<float>(c + 1));
  const CovarianceMap variances =
      analyze(compute, level, two_layers(), {8, 4, Statistic::kVariance});
  CHECK(relative_error(luminance(variances), level) < 0.01);

  const CovarianceMap saved = analyze(compute, leaves(48, 48), two_layers(), {8, 4});
  const CovarianceMap map = decode_map(encode_map(saved, Json::object()));
  CHECK(flattened(map.matrices) == flattened(saved.matrices));
  SynthesisOptions options;
  options.steps = 150;
  SynthesisSolver synthesis(compute, map, options);
  const double at_first = synthesis.mismatch();
  synthesis.run();
  CHECK(map_mismatch(compute, synthesis.image(), saved) < 0.2 * at_first);
  CHECK_THROWS_AS(analyze(compute, level, {builtin_bank(12), builtin_bank(4)}, {}), Error);
}

}  // namespace
}  // namespace lowdim::test
