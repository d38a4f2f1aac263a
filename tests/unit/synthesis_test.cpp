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
          doctest::Approx(1).epsilon(0.01));
    CHECK(synthesis.mismatch() < 2e-3);
    CHECK(statistics(results.back()).least >= map.source.least);
    CHECK(statistics(results.back()).greatest <= map.source.greatest);
  }
  CHECK(relative_error(results[0], results[1]) > 0.005);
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
  for (const MapSettings& settings : {MapSettings{8, 2}, MapSettings{16, 4}}) {
    const CovarianceMap map = analyze(one, leaves(150, 70), builtin_bank(4), settings);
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
