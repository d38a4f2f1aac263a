#include <doctest/doctest.h>

#include "model/model_files.h"
#include "samples.h"
#include "texture/texture_solver.h"

namespace lowdim::test {
namespace {

TextureOptions sized(Size size, int steps) {
  TextureOptions options;
  options.size = size;
  options.steps = steps;
  return options;
}

double loss_of(TextureLoss& loss, const std::vector<float>& pixels) {
  std::vector<float> unused(pixels.size());
  return loss(pixels, unused);
}

TEST_CASE("a texture's gradient agrees with finite differences through every scale and layer") {
  for (const Simd& simd : available_simd()) {
    Compute compute(2, simd.name);
    for (const auto& [channels, layers] : {std::pair{1, 2}, {3, 2}, {3, 1}}) {
      INFO(channels, " channels and ", layers, " layers on ", std::string(simd.name));
      const Banks banks = layers == 2 ? texture_banks() : texture_banks().first;
      const TextureModel model = analyze_texture(compute, leaves(64, 70, channels), banks, 3);
      TextureLoss loss(compute, model, 45, 38);
      while (loss.scale() > 0) loss.add_finer_scale();
      std::vector<float> point = leaves(45, 38, channels, 2).values;
      for (float& value : point) value = 3 * (value - 0.5F);
      std::vector<float> gradient(point.size());
      loss(point, gradient);
      const auto value = [&](const std::vector<float>& at) { return loss_of(loss, at); };
      CHECK(gradient_error(value, point, gradient, 2e-2) < 5e-3);
    }
  }
}

TEST_CASE(
    "lines are found where there are some, and their gradient agrees with finite differences") {
  const Size size{60, 50};
  std::vector<float> point = normal(3000, 1);
  CHECK(find_line_shifts(point, size).empty());
  std::vector<float> diagonals(point.size());
  for (std::size_t i = 0; i < point.size(); ++i) diagonals[i] = point[i % 60 + i / 60];
  const std::vector<LineShift> shifts = find_line_shifts(diagonals, size);
  CHECK(std::ranges::count_if(shifts, [](const LineShift& at) { return at.x == -at.y; }) == 3);

  std::vector<float> gradient(point.size());
  std::vector<float> unused(point.size());
  CHECK(add_line_gradient(shifts, 1, point, size, gradient) > 1);
  const auto value = [&](const std::vector<float>& at) {
    return add_line_gradient(shifts, 1, at, size, unused);
  };
  CHECK(gradient_error(value, point, gradient, 2e-2) < 5e-3);
}

TEST_CASE("a texture's loss does not know where the image's border is") {
  Compute compute(1);
  const TextureModel model = analyze_texture(compute, leaves(64, 64), texture_banks());
  TextureLoss loss(compute, model, 48, 40);
  loss.add_finer_scale();
  const Image image = leaves(48, 40, 1, 2);
  Image rolled = image;
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 48; ++x) rolled.at(y, x) = image.at((y + 12) % 40, (x + 20) % 48);
  }
  CHECK(loss_of(loss, rolled.values) ==
        doctest::Approx(loss_of(loss, image.values)).scale(0).epsilon(1e-4));
}

TEST_CASE("the distribution's loss is about the mean square of the moves that would match it") {
  Compute compute(1);
  std::vector<float> pixels = normal(10'000, 1);
  DistributionLoss loss(compute, pixel_quantiles(pixels, 1), 1, 1);
  std::vector<float> gradient(pixels.size());
  CHECK(loss.add_gradient(pixels, gradient) < 1e-4);
  for (float& pixel : pixels) pixel += 0.2F;
  CHECK(loss.add_gradient(pixels, gradient) == doctest::Approx(0.04).scale(0).epsilon(0.15));
}

TEST_CASE("a texture has the same bits on any threads, and after resuming at any scale") {
  Compute one(1);
  Compute five(5);
  const Image source = leaves(64, 64, 3);
  const TextureOptions options = sized({70, 41}, 24);
  TextureSolver whole(one, analyze_texture(one, source, texture_banks()), options);
  whole.run();
  const TextureModel model = analyze_texture(five, source, texture_banks());
  for (const int steps : {7, 20, 22, 24}) {
    TextureSolver first(five, model, options);
    while (first.steps() < steps) first.step();
    TextureSolver second(five, model, options);
    second.resume(first.checkpoint());
    second.run();
    CHECK(second.stop_reason() == StopReason::kFinished);
    CHECK(second.image().values == whole.image().values);
  }
}

}  // namespace
}  // namespace lowdim::test
