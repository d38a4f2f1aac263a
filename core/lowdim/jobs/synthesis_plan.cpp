#include "lowdim/jobs/synthesis_plan.h"

#include <algorithm>
#include <numeric>

namespace lowdim {
namespace {

using enum SynthesisStage::Solver;

// Whether the map has enough independent numbers to fix every pixel. Windows that are closer than
// a quarter of their side mostly repeat each other.
bool overcomplete(const CovarianceMap& map) {
  const double spacing = std::max<double>(map.settings.stride, map.settings.window / 4.0);
  return map.layout().field(map.bank).entries() >= 2 * spacing * spacing * map.source.channels;
}

SynthesisPlan default_plan(const CovarianceMap& map, Method method) {
  if (method == Method::kPaper) return {{{kPaper, 2000}}, 0, false};
  if (method == Method::kLbfgs) return {{{kWhitened, 2000}}, 2e-3};
  if (overcomplete(map) && map.edits.empty() && map.source.channels == 1) {
    return {{{kWhitened, 500, 1e-6, 3, 0},
             {kWhitened, 250, 1e-6, 3, 1e-4},
             {kWhitened, 250, 1e-6, 3, 1e-3},
             {kWhitened, 500, 1e-6}},
            1e-5};
  }
  return {{{kMomentum, 1000}, {kWhitened, 1000}}, 5e-4};
}

}  // namespace

int SynthesisPlan::steps() const {
  return std::transform_reduce(stages.begin(), stages.end(), 0, std::plus(),
                               [](const SynthesisStage& stage) { return stage.steps; });
}

void SynthesisPlan::exchange(State& state) {
  state.exchange("tolerance", tolerance);
  int count = static_cast<int>(stages.size());
  state.exchange("stages", count, 1, 100);
  stages.resize(count);
  for (int i = 0; i < count; ++i) {
    SynthesisStage& stage = stages[i];
    const std::string name = "stage" + std::to_string(i);
    int solver = static_cast<int>(stage.solver);
    state.exchange(name + "_solver", solver, 0, static_cast<int>(kWhitened));
    stage.solver = static_cast<SynthesisStage::Solver>(solver);
    state.exchange(name + "_steps", stage.steps, 0, 1'000'000'000);
    state.exchange(name + "_floor", stage.floor);
    state.exchange(name + "_summands", stage.summands, 1, 4);
    state.exchange(name + "_penalty", stage.penalty);
    state.exchange(name + "_rate", stage.rate);
    state.exchange(name + "_momentum", stage.momentum);
    state.exchange(name + "_memory", stage.memory, 1, 20);
  }
}

SynthesisPlan plan_synthesis(const CovarianceMap& map, const Options& options) {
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
