// The library as its users see it.
#include <doctest/doctest.h>

#include <numeric>

#include "lowdim/lowdim.h"
#include "samples.h"

namespace lowdim::test {
namespace {

using doctest::Contains;

double dot(const std::vector<float>& one, const std::vector<float>& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

TEST_CASE("a synthesis is the same a step at a time, from an image, and through a map's file") {
  const Image photo = leaves(40, 36);
  const Map map = analyze(photo, {.window = 8, .stride = 2});
  const auto [image, report] = synthesize(read_map(write_map(map)), {.steps = 30, .seed = 3});
  CHECK_FALSE(report.relative_error);
  CHECK(map_mismatch(image, map) / report.map_mismatch == doctest::Approx(1).epsilon(1e-3));

  Synthesis job(photo, {.window = 8, .stride = 2}, {.steps = 30, .seed = 3});
  int steps = 0;
  while (job.step()) ++steps;
  CHECK(steps == report.steps);
  CHECK(job.image().values == image.values);
  CHECK(job.result().report.relative_error == relative_error(image, photo));
}

TEST_CASE("a synthesis goes on from where it is towards a new target") {
  Image photo = leaves(40, 36);
  Synthesis job(analyze(photo), {.tolerance = 0.01});
  job.run();
  const Image before = job.image();
  for (float& value : photo.values) value *= 0.9F;
  const Map dimmer = analyze(photo);
  job.set_target(dimmer);
  CHECK(relative_error(job.image(), before) < 0.05);
  CHECK(job.mismatch() > 0.02);
  job.run();
  CHECK(map_mismatch(job.image(), dimmer) <= 0.0101);
  CHECK_THROWS_WITH_AS(job.set_target(analyze(leaves(40, 40))), Contains("40x40"), Error);
}

TEST_CASE("the operator's product is the map's derivative, in any order of calls") {
  for (const int channels : {1, 3}) {
    for (const Statistic statistic : {Statistic::kCovariance, Statistic::kVariance}) {
      const Image photo = leaves(30, 21, channels);
      MapOperator phi({30, 21}, channels, {.statistic = statistic});
      const std::vector cotangent = normal(phi.arrays()[0].size(), 2);
      const std::vector first = phi.vector_jacobian_product(photo.values, cotangent);
      CHECK(phi.vector_jacobian_product(photo.values, cotangent) == first);
      CHECK(phi.apply(photo.values) == analyze(photo, {.statistic = statistic}).values());
      CHECK(phi.vector_jacobian_product(photo.values, cotangent) == first);
      const auto energy = [&](const std::vector<float>& x) { return dot(phi.apply(x), cotangent); };
      CHECK(gradient_error(energy, photo.values, first, 0.5) < 1e-3);
      CHECK(phi.vector_jacobian_product(photo.values, cotangent) == first);
    }
  }
}

TEST_CASE("misuse is an error") {
  const Image photo = leaves(24, 24);
  const Map map = analyze(photo);
  Image short_of_values = photo;
  short_of_values.values.pop_back();
  CHECK_THROWS_WITH_AS(analyze(photo, {.stride = 0}), Contains("stride '0'"), UsageError);
  CHECK_THROWS_WITH_AS(analyze(photo, {.window = 3, .stride = 4}), Contains("window '3'"),
                       UsageError);
  CHECK_THROWS_AS(analyze(photo, {.bank = FilterBank()}), Error);
  CHECK_THROWS_AS(analyze(photo, {.bank = 5}), UsageError);
  CHECK_THROWS_AS(analyze(Image()), Error);
  CHECK_THROWS_AS(analyze(Image(24, 24, 2)), Error);
  CHECK_THROWS_AS(denoise(short_of_values), Error);
  CHECK_THROWS_AS(write_image(short_of_values), Error);
  CHECK_THROWS_AS(texture(photo, {.size = Size{0, 0}}), UsageError);
  CHECK_THROWS_AS(train({}), Error);
  CHECK_THROWS_AS(Machine({.threads = -1}), UsageError);
  CHECK_THROWS_WITH_AS(map_mismatch(leaves(24, 25), map), Contains("24x25"), Error);
  CHECK_THROWS_AS(relative_error(photo, leaves(24, 25)), Error);
  CHECK_THROWS_AS(map.with_values(std::vector<float>(3)), Error);
  CHECK_THROWS_AS(MapOperator({24, 24}, 1).apply({}), Error);
  CHECK_THROWS_AS(Denoising(photo).checkpoint(), Error);

  Synthesis job(map, {.steps = 5});
  Synthesis moved = std::move(job);
  moved.run();
  CHECK(moved.progress().steps == 5);
  CHECK_THROWS_AS(job.step(), Error);  // NOLINT(bugprone-use-after-move)
}

TEST_CASE("a job that is too large is refused from its file's header") {
  const File file(write_image(Image(2000, 1500, 3, Depth::k8)), "large.png");
  try {
    analyze(file, {}, Machine({.memory_limit = 1e8}));
    FAIL("it was taken");
  } catch (const Error& error) {
    CHECK(error.code() == Error::Code::kTooLarge);
    CHECK(error.file() == "large.png");
  }
}

}  // namespace
}  // namespace lowdim::test
