#include "synthesis/synthesis_plan.h"

#include <algorithm>
#include <numeric>

namespace lowdim {
namespace {

// Whether the map has enough independent numbers to fix every pixel. Windows that are closer than
// a quarter of their side mostly repeat each other.
bool overcomplete(const CovarianceMap& map) {
  const double spacing = std::max<double>(map.settings.stride, map.settings.window / 4.0);
  return map.layout().field(map.banks.first).entries() >=
         2 * spacing * spacing * map.source.channels;
}

// Noise in the first image gives its bands random signs, so a lifted start has hardly any.
SynthesisPlan default_plan(const CovarianceMap& map, Method method) {
  if (method == Method::kPaper) return {.stages = {{2000}}, .noise = 0.05};
  if (method == Method::kLbfgs) return {.stages = {{2000, 0.6}}, .tolerance = 2e-3, .noise = 0.02};
  if (map.banks.second) return {.stages = {{600, 0.6}}, .tolerance = 5e-4, .noise = 0.02};
  // No image has an edited map, and lifting would only fit it with what is then dropped.
  if (!map.edits.empty()) return {.stages = {{2000, 0.5}}, .tolerance = 5e-4, .noise = 0.02};
  if (!overcomplete(map)) {
    return {.stages = {{800, 0.5, 2}, {500, 0.75}, {700, 0.9}}, .tolerance = 5e-4, .noise = 5e-3};
  }
  // A colour map has many eigenvalues near zero, whose stiffness would hold the signs in place.
  const SynthesisStage lifted =
      map.source.channels == 1 ? SynthesisStage{550, 0.65, 3} : SynthesisStage{550, 1.15, 3, 1e-3};
  const SynthesisStage repair{400, lifted.whitening, lifted.components, lifted.floor, true};
  constexpr SynthesisStage kPolish{200, 0.75};
  return {.stages = {lifted, kPolish, repair, kPolish, repair, {650, 0.75}},
          .tolerance = 5e-6,
          .noise = 1e-3};
}

}  // namespace

int SynthesisPlan::steps() const {
  return std::transform_reduce(stages.begin(), stages.end(), 0, std::plus(),
                               [](const SynthesisStage& stage) { return stage.steps; });
}

void SynthesisPlan::serialize(State& state) {
  state.serialize("tolerance", tolerance);
  int count = static_cast<int>(stages.size());
  state.serialize("stages", count, 1, 100);
  stages.resize(count);
  for (int i = 0; i < count; ++i) {
    SynthesisStage& stage = stages[i];
    const std::string name = "stage" + std::to_string(i);
    state.serialize(name + "_steps", stage.steps, 0, 1'000'000'000);
    state.serialize(name + "_whitening", stage.whitening);
    state.serialize(name + "_summands", stage.components, 1, 4);
    state.serialize(name + "_floor", stage.floor);
    state.serialize(name + "_repair", stage.repair);
  }
}

SynthesisPlan plan_synthesis(const CovarianceMap& map, const SynthesisOptions& options) {
  SynthesisPlan plan = default_plan(map, options.method);
  plan.tolerance = options.tolerance.value_or(plan.tolerance);
  if (options.steps) {
    const std::int64_t usual = plan.steps();
    for (SynthesisStage& stage : plan.stages) {
      stage.steps = static_cast<int>(std::int64_t{stage.steps} * *options.steps / usual);
    }
    plan.stages.back().steps += *options.steps - plan.steps();
  }
  return plan;
}

}  // namespace lowdim
