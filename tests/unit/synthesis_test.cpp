#include "synthesis/synthesis_solver.h"

#include <doctest/doctest.h>

#include "lowdim/error.h"
#include "model/edits.h"
#include "model/model_files.h"
#include "samples.h"

namespace lowdim::test {
namespace {

Image synthesize(Compute& compute, const CovarianceMap& map, const SynthesisOptions& options = {},
                 const SynthesisStart& start = {}) {
  SynthesisSolver synthesis(compute, map, options, start);
  synthesis.run();
  return synthesis.image();
}

SynthesisOptions briefly(Method method, int steps) {
  SynthesisOptions options;
  options.method = method;
  options.steps = steps;
  return options;
}

Image rescaled(Image image, float gain, float shift = 0) {
  for (float& value : image.values) value = gain * value + shift;
  return image;
}

// Of the curvature along rows: its mean at the worst place in the stride's period, over the median.
double grid_strength(const Image& image, int stride) {
  std::vector<double> sums(stride);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < (image.width - 2) / stride * stride; ++x) {
      sums[x % stride] += std::abs(image.at(y, x) - 2 * image.at(y, x + 1) + image.at(y, x + 2));
    }
  }
  std::ranges::sort(sums);
  return 2 * sums.back() / (sums[stride / 2] + sums[(stride - 1) / 2]);
}

constexpr Method kMethods[] = {Method::kAuto, Method::kLbfgs, Method::kPaper};

}  // namespace

TEST_CASE("an overcomplete map gives its image back, at any scale and sign") {
  Compute compute(2);
  for (const auto& [gain, shift] :
       {std::pair{1.0F, 0.0F}, {0.004F, 0.0F}, {255.0F, 0.0F}, {2.0F, -1.0F}}) {
    INFO(gain, " x + ", shift);
    const Image image = rescaled(leaves(48, 40), gain, shift);
    const CovarianceMap map = analyze(compute, image, builtin_bank(4), {8, 2});
    CHECK(relative_error(synthesize(compute, map), image) < 2e-3);
  }
}

TEST_CASE(
    "different seeds give different images with the same map, all within the source's range") {
  Compute compute(2);
  const Image image = leaves(64, 56);
  const CovarianceMap map = analyze(compute, image, builtin_bank(4), {});
  std::vector<Image> results;
  for (const int seed : {0, 1}) {
    SynthesisOptions options;
    options.seed = seed;
    SynthesisSolver synthesis(compute, map, options);
    synthesis.run();
    results.push_back(synthesis.image());
    // The solver's own pixels have this map too, so nothing was clipped afterwards.
    CHECK(map_mismatch(compute, results.back(), map) / synthesis.mismatch() ==
          doctest::Approx(1).scale(0).epsilon(0.01));
    CHECK(synthesis.mismatch() < 2e-3);
    CHECK(statistics(results.back()).least >= map.source.least);
    CHECK(statistics(results.back()).greatest <= map.source.greatest);
  }
  CHECK(relative_error(results[0], results[1]) > 0.005);
}

TEST_CASE("each distance's gradient agrees with finite differences") {
  using enum Distance::Metric;
  Compute compute(2);
  for (const int channels : {1, 3}) {
    for (const Statistic statistic : {Statistic::kCovariance, Statistic::kVariance}) {
      const Image image = leaves(29, 22, channels);
      MapLoss loss(compute, analyze(compute, image, builtin_bank(4), {8, 3, statistic}));
      for (const Distance& distance : {Distance{.overlap = 0.7},
                                       {.whitening = 0.5},
                                       {.metric = kEntrywise, .leak = 0.1, .overlap = 2}}) {
        INFO(channels, " channels, overlap ", distance.overlap);
        loss.set_distance(distance, 2, 0.01);
        std::vector<float> point = rescaled(image, static_cast<float>(1 / loss.unit())).values;
        point.append_range(normal(point.size(), 1, 0.05F));
        std::vector<float> gradient(point.size());
        std::vector<float> unused(point.size());
        loss(point, gradient);
        const auto value = [&](const std::vector<float>& at) { return loss(at, unused); };
        CHECK(gradient_error(value, point, gradient, 1e-2) < 5e-3);
      }
    }
  }
}

TEST_CASE("the luma's map is that of the mean of the channels") {
  Compute compute(1);
  const Image image = leaves(33, 27, 3);
  const SynthesisPart luma =
      luma_part(analyze(compute, image, builtin_bank(4), {}), image.values, std::nullopt);
  CHECK(map_mismatch(compute, *luma.start.image, luma.map) < 1e-5);
}

TEST_CASE("a stuck patch is cut out, with a target that the right pixels have") {
  Compute compute(1);
  const Image image = leaves(121, 99);
  MapLoss loss(compute, analyze(compute, image, builtin_bank(4), {8, 2}));
  const Image right = rescaled(image, static_cast<float>(1 / loss.unit()));
  CHECK_FALSE(stuck_part(compute, loss, right.values, std::nullopt));

  Image spoiled = right;
  for (int x = 100; x < 106; ++x) spoiled.at(50, x) += x % 2 == 0 ? 0.05F : -0.05F;
  const SynthesisPart part = stuck_part(compute, loss, spoiled.values, std::nullopt).value();
  CHECK(part.start.image->pixels() < image.pixels() / 3);
  SynthesisSolver solver(compute, part.map, {.method = Method::kLbfgs, .tolerance = 1e-5},
                         part.start);
  solver.run();
  const double error = relative_error(spoiled, right);
  part.merge(solver.image(), spoiled.values);
  CHECK(relative_error(spoiled, right) < error / 10);
}

TEST_CASE("a default run is matched in a few hundred steps, and from a near start in a few") {
  Compute compute(2);
  for (const int channels : {1, 3}) {
    const Image image = leaves(64, 56, channels);
    const CovarianceMap map = analyze(compute, image, builtin_bank(4), {});
    SynthesisSolver first(compute, map, {});
    first.run();
    CHECK(first.stop_reason() == StopReason::kMatched);
    CHECK(first.steps() < 400);

    const CovarianceMap next = analyze(compute, rescaled(image, 0.97F, 0.01F), map.banks, {});
    SynthesisSolver second(compute, next, {.tolerance = 0.01}, {first.image(), {}});
    second.run();
    CHECK(second.stop_reason() == StopReason::kMatched);
    CHECK(second.steps() < 30);
  }
}

TEST_CASE("a picture follows a moving one in a few steps, and leaves no trail") {
  const Image scene = leaves(160, 64);
  const auto frame = [&](int left) {
    return read_image(scene, {.crop = Rectangle{left, 0, 80, 64}});
  };
  const SynthesisOptions options{.tolerance = 0.02};
  Synthesis job(lowdim::analyze(frame(0)), options);
  job.run();
  for (int left = 8; left <= 80; left += 8) {
    job.set_target(lowdim::analyze(frame(left)));
    job.run();
    CHECK(job.progress().stop_reason == StopReason::kMatched);
    CHECK(job.progress().steps < 60);
  }
  const Image afresh = lowdim::synthesize(job.map(), options).image;
  CHECK(relative_error(job.image(), frame(80)) < 1.1 * relative_error(afresh, frame(80)));

  const Image settled = job.image();
  job.set_target(job.map());
  CHECK(job.done());
  CHECK(relative_error(job.image(), settled) < 1e-6);
}

TEST_CASE("a picture on a pedestal comes out as well as without it") {
  Compute compute(2);
  const Image image = leaves(64, 56);
  const auto error = [&](float pedestal) {
    const CovarianceMap map = analyze(compute, rescaled(image, 1, pedestal), builtin_bank(4), {});
    return relative_error(rescaled(synthesize(compute, map), 1, -pedestal), image);
  };
  CHECK(error(100) < 1.2 * error(0));
}

TEST_CASE("a picture on a pedestal keeps its contrast under two layers") {
  const Image image = rescaled(leaves(64, 56), 1, 100);
  const auto [result, report] = lowdim::synthesize(lowdim::analyze(image, {.layers = 2}));
  CHECK(report.rms_contrast / statistics(image).deviation == doctest::Approx(1).epsilon(0.03));
}

TEST_CASE("the luma of a grey picture in three channels has its own map, also under two layers") {
  Compute compute(1);
  const Image grey = leaves(48, 40);
  Image colour(grey.width, grey.height, 3);
  for (int channel = 0; channel < 3; ++channel)
    std::ranges::copy(grey.values, colour.plane(channel).begin());
  const Map map = lowdim::analyze(colour, {.layers = 2});
  const SynthesisPart luma = luma_part(map.model(), colour.values, std::nullopt);
  CHECK(map_mismatch(compute, grey, luma.map) < 1e-4);
}

TEST_CASE("a map of several scales that is scaled by hand is not pulled to its old mean") {
  const Image image = leaves(64, 64);
  Map map = lowdim::analyze(image, {.window = 32});
  for (std::size_t scale = 0; scale < 2; ++scale) {
    std::vector<float> values = map.values(scale);
    for (float& value : values) value *= 1.04F * 1.04F;
    map = map.with_values(values, scale);
  }
  CHECK(lowdim::synthesize(map).report.mean > 1.025 * statistics(image).mean);
}

TEST_CASE("wide windows leave no grid") {
  Compute compute(2);
  const Image image = leaves(192, 160);
  for (const MapSettings& settings : {MapSettings{32, 8}, MapSettings{64, 16}}) {
    const Image result = synthesize(compute, analyze(compute, image, builtin_bank(4), settings));
    CHECK(grid_strength(result, settings.stride) < 1.2 * grid_strength(image, settings.stride));
  }
}

TEST_CASE("a constant image gives itself") {
  Compute compute(1);
  for (const Method method : kMethods) {
    for (const float level : {0.0F, 0.3F, 1.0F, -7.0F}) {
      const Image image = rescaled(Image(20, 12), 1, level);
      const CovarianceMap map = analyze(compute, image, builtin_bank(4), {});
      CHECK(synthesize(compute, map, briefly(method, 100)).values == image.values);
    }
  }
}

TEST_CASE("a run says why it stopped") {
  Compute compute(2);
  CovarianceMap map = analyze(compute, leaves(40, 40), builtin_bank(4), {8, 2});
  const auto reason = [&](const SynthesisOptions& options) {
    SynthesisSolver synthesis(compute, map, options);
    synthesis.run();
    CHECK(synthesis.steps() <= synthesis.most_steps());
    if (synthesis.stop_reason() == StopReason::kMatched) CHECK(synthesis.mismatch() <= 0.05);
    return synthesis.stop_reason();
  };
  for (const Method method : kMethods) {
    CHECK(reason(briefly(method, 3)) == StopReason::kOutOfSteps);
    SynthesisOptions options = briefly(method, 2000);
    options.tolerance = 0.05;
    CHECK(reason(options) == StopReason::kMatched);
  }
  limit_rank(compute, map, 2);
  CHECK(reason({}) == StopReason::kNoLongerImproving);
}

TEST_CASE("synthesis gives the same bits on any number of threads, and after a checkpoint") {
  Compute one(1);
  Compute two(2);
  Compute five(5);
  for (const auto& [image, settings] : {std::pair{leaves(150, 70), MapSettings{8, 2}},
                                        {leaves(150, 70), MapSettings{16, 4}},
                                        {leaves(50, 34, 3), MapSettings{8, 2}}}) {
    const CovarianceMap map = analyze(one, image, builtin_bank(4), settings);
    for (const Method method : kMethods) {
      const SynthesisOptions options = briefly(method, 40);
      const Image expected = synthesize(one, map, options);
      CHECK(synthesize(five, map, options).values == expected.values);
      SynthesisSolver first(two, map, options);
      for (; !first.done(); first.step()) {
        if (first.steps() % 13 != 0) continue;
        first.mismatch();
        SynthesisSolver second(one, map, options);
        second.resume(first.checkpoint());
        second.run();
        CHECK(second.image().values == expected.values);
      }
      CHECK(first.image().values == expected.values);
    }
  }
}

TEST_CASE("a checkpoint continues past its own steps, but only the same run") {
  Compute compute(1);
  const CovarianceMap map = analyze(compute, leaves(40, 40), builtin_bank(4), {});
  SynthesisSolver first(compute, map, briefly(Method::kLbfgs, 10));
  first.run();
  const Bytes checkpoint = first.checkpoint();
  SynthesisOptions options = briefly(Method::kLbfgs, 25);
  SynthesisSolver second(compute, map, options);
  second.resume(checkpoint);
  second.run();
  CHECK(second.image().values == synthesize(compute, map, options).values);

  const CovarianceMap other = analyze(compute, leaves(40, 40, 1, 2), builtin_bank(4), {});
  CHECK_THROWS_WITH_AS(SynthesisSolver(compute, other, options).resume(checkpoint),
                       doctest::Contains("other input"), Error);
  options.seed = 5;
  CHECK_THROWS_WITH_AS(SynthesisSolver(compute, map, options).resume(checkpoint),
                       doctest::Contains("seed 0, and this run has 5"), Error);
}

TEST_CASE("masked pixels keep the start's values, and the others move") {
  Compute compute(2);
  const CovarianceMap map = analyze(compute, leaves(32, 32), builtin_bank(4), {8, 2});
  SynthesisStart start{leaves(32, 32, 1, 9), Image(32, 32)};
  start.image->values[0] = 1.5F;
  std::fill_n(start.mask->values.begin(), 100, 1.0F);
  for (const Method method : kMethods) {
    const Image image = synthesize(compute, map, briefly(method, 30), start);
    const auto moved = std::ranges::mismatch(image.values, start.image->values).in1;
    CHECK(moved - image.values.begin() == 100);
  }
  start.mask = Image(8, 9);
  CHECK_THROWS_WITH_AS(synthesize(compute, map, {}, start), doctest::Contains("8x9"), Error);
}

TEST_CASE("a job that would not fit in memory is refused, with the remedy") {
  Compute roomy(1);
  Compute tight(1, "best", 1e6);
  const CovarianceMap map = analyze(roomy, leaves(128, 128), builtin_bank(4), {});
  CHECK_THROWS_WITH_AS(synthesize(tight, map), doctest::Contains("max_size"), Error);
}

}  // namespace lowdim::test
