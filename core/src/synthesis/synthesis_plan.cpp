#include "synthesis/synthesis_plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

// The evidence is from crops of eight photographs, with four filters. "Error" is the geometric mean
// of their relative errors.
namespace lowdim {
namespace {

using Metric = Distance::Metric;

// Rounding to 8 bits alone leaves a mismatch of 0.003.
constexpr double kTolerance = 2e-3;

// Where the map fixes every pixel, this is about what it takes to get each right at 8 bits.
constexpr double kExactTolerance = 5e-6;

// The phase of the chroma comes last. At 16/4 the worst error is 7.7% at 0.002, and 6.0% at this.
constexpr double kColourTolerance = 1e-3;

// An edited map's picture still changes below kTolerance.
constexpr double kEditedTolerance = 5e-4;

// About the deviation of a photograph's detail, for a map that does not tell it.
constexpr double kUsualNoise = 0.02;

// Up to this stride, the edges of the windows are too close together to be seen.
constexpr int kFinestStride = 4;

// The paper's. A default run on a photograph takes a tenth of them.
constexpr int kMostSteps = 2000;

// In a map's independent numbers for each pixel: 2.5 at 8/2, 0.63 at 16/4 and 0.28 at 24/4. From
// the first on it fixes every pixel. Under the second it says too little of the phase to lift for.
constexpr double kOvercomplete = 2;
constexpr double kSparse = 0.25;

// A photograph's chroma has far less detail than its luma, so its loss is stiffer. With this gain,
// 80 steps at 16/4 reach a mismatch that is a quarter lower.
constexpr double kChroma = 0.25;

// A blurred gradient draws the coarse detail first, as photographs have it. At 16/4 that lowers the
// error from 8.3% to 7.5%.
constexpr double kSmoothing = 0.18;

// It also keeps the windows' cut edges out of the picture. At 16/8 their grid is at most 1.12 times
// the original's with this, and 1.20 times with the other.
constexpr double kWideSmoothing = 0.22;

// Windows that are closer than a quarter of their side mostly repeat each other.
double numbers_per_pixel(const CovarianceMap& map) {
  const double spacing = std::max<double>(map.settings.stride, map.settings.window / 4.0);
  MapLayout grey = map.layout();
  grey.channels = 1;
  return grey.field(map.banks.first).entries() / (spacing * spacing);
}

// The luma has a map of its own, and the preconditioner may mix the channels.
bool has_luma(const CovarianceMap& map) {
  return map.source.channels > 1 && map.settings.statistic == Statistic::kCovariance;
}

// Windows that are a whole side apart have no overlap to undo.
double overlap(const CovarianceMap& map, double at_a_quarter) {
  const double spacing = 1.0 * map.settings.stride / map.settings.window;
  return at_a_quarter * std::clamp(2 - 4 * spacing, 0.0, 1.0);
}

// Ends in the mismatch's own terms. In grey, full whitening is too stiff: at 16/4, 60 steps reach
// 0.0028 at a power of 0.75 and 0.0033 at 0.9. In colour it does as well, and saves a field.
SynthesisStage polishing(const CovarianceMap& map, bool in_colour, int steps) {
  return {
      .steps = steps,
      .distance = {.whitening = in_colour ? 1 : 0.8, .overlap = overlap(map, in_colour ? 1 : 0.7)},
      .chroma = in_colour ? kChroma : 1};
}

// Finds the phase. At 16/4, 80 steps and 100 of polishing leave an error of 10.6% when whitened,
// 8.6% with the overlap undone, 7.2% entrywise, and under 6.8% with smoothing and the penalty.
SynthesisStage lifting(const CovarianceMap& map, int steps) {
  const int stride = map.settings.stride;
  // The window's power gain at one radian a pixel, where the other bands begin, or through its cut
  // edge. A solver that trusts what comes through the edge rules the picture along it.
  const double sigma = window_sigma(map.settings.window);
  const double leak = std::max(std::exp(-sigma * sigma), stride > kFinestStride ? 0.3 : 3e-3);
  return {.steps = steps,
          .distance = {.metric = Metric::kEntrywise, .leak = leak, .overlap = overlap(map, 2)},
          .components = 2,
          .lifting_noise = 3,
          .penalty = 0.045 / (stride * stride),  // as the windows over a pixel weigh in all
          .smoothing = kSmoothing,
          .luma = has_luma(map)};
}

// Every sign must come out right, so the added images are more, and are given up more slowly.
SynthesisStage exact_lifting(const CovarianceMap& map, int steps) {
  SynthesisStage stage = lifting(map, steps);
  stage.distance.floor = 2e-5;  // a clear sky's rounding noise has signs too
  stage.distance.overlap = overlap(map, 0.6);
  stage.components = 3;
  stage.lifting_noise = 1.5;
  stage.smoothing = 0;
  return stage;
}

// At 8/2, 160 lifted steps get all but a few patches of fine stripes right. Fresh noise mends those
// sooner than going on does: 150 steps took the worst error from 0.9% to 0.1%.
SynthesisPlan exact_plan(const CovarianceMap& map) {
  constexpr int kRepairs = 3;
  SynthesisStage polish = polishing(map, false, 60);
  polish.luma = has_luma(map);
  SynthesisStage repair = exact_lifting(map, 200);
  repair.lifting_noise = 1;
  repair.repair = true;
  std::vector stages{exact_lifting(map, 160)};
  for (int round = 0; round < kRepairs; ++round) stages.insert(stages.end(), {polish, repair});
  if (has_luma(map)) {
    // Stripes of one luma are left. A colour map has many eigenvalues near zero, whose stiffness
    // would hold their signs in place under a lower floor.
    repair.luma = false;
    repair.distance = {.whitening = 1.15, .floor = 1e-3, .overlap = polish.distance.overlap};
    stages.insert(stages.end(), {polish, polishing(map, true, 100), repair});
  }
  stages.push_back(polishing(map, has_luma(map), kMostSteps / 2));
  // Noise in the first image gives its bands random signs, so it has hardly any.
  return {.stages = stages, .tolerance = kExactTolerance, .detail_noise = 0.02};
}

// Detail that has to grow does so along the windows' edges. At 64/16 that makes their grid 1.5
// times as strong as the original's. With noise as strong as the detail, and smoothing, it is not
// there.
SynthesisPlan unlifted_plan(const CovarianceMap& map) {
  SynthesisStage stage = polishing(map, has_luma(map), kMostSteps);
  if (numbers_per_pixel(map) < kSparse || map.settings.stride > kFinestStride)
    stage.smoothing = kWideSmoothing;
  return {.stages = {stage}, .tolerance = kTolerance, .detail_noise = 1.5};
}

// Polishing converges only as far as the phase is right, so a tighter tolerance takes more lifting:
// 120 steps for 0.002, and 360 for 0.0005.
SynthesisPlan lifted_plan(const CovarianceMap& map, std::optional<double> tolerance) {
  const double tighter = kTolerance / std::max(tolerance.value_or(kTolerance), kTolerance / 10);
  const int steps = static_cast<int>(120 * std::pow(tighter, 0.8));
  const bool shows_grid =
      map.settings.window > 4 * kFinestStride || map.settings.stride > kFinestStride;
  return {.stages = {lifting(map, steps), polishing(map, has_luma(map), kMostSteps - steps)},
          .tolerance = has_luma(map) ? kColourTolerance : kTolerance,
          .detail_noise = shows_grid ? 0.5 : 0.1};
}

SynthesisPlan default_plan(const CovarianceMap& map, const SynthesisOptions& options) {
  if (options.method == Method::kPaper) {
    return {.stages = {{kMostSteps, {Metric::kAbsolute}}}, .white_noise = 0.05};
  }
  const bool quickest = options.method == Method::kLbfgs;
  const double chroma = has_luma(map) ? kChroma : 1;
  // No image has an edited map. Lifting would only fit it with what is then dropped, and undoing
  // the overlap would chase the jumps that the edit left between windows.
  if (!map.edits.empty()) {
    return {.stages = {{.steps = kMostSteps, .distance = {.whitening = 0.5}, .chroma = chroma}},
            .tolerance = quickest ? kTolerance : kEditedTolerance,
            .white_noise = kUsualNoise};
  }
  // In 600 steps, full whitening with the overlap undone halves the mismatch that a power of 0.6
  // leaves.
  if (map.banks.second) {
    return {.stages = {{.steps = kMostSteps / 2,
                        .distance = {.overlap = overlap(map, 0.5)},
                        .chroma = chroma}},
            .tolerance = kTolerance,
            .white_noise = kUsualNoise};
  }
  if (quickest || numbers_per_pixel(map) < kSparse) return unlifted_plan(map);
  if (numbers_per_pixel(map) >= kOvercomplete) return exact_plan(map);
  return lifted_plan(map, options.tolerance);
}

}  // namespace

int SynthesisPlan::steps() const {
  return std::transform_reduce(stages.begin(), stages.end(), 0, std::plus(),
                               [](const SynthesisStage& stage) { return stage.steps; });
}

SynthesisPlan SynthesisPlan::of_part(int stage) const {
  SynthesisPlan part{.stages = {stages[stage]}, .partial = true};
  if (!stages[stage].luma) {
    part.stages[0].repair = false;
    return part;
  }
  for (++stage; stages[stage].luma; ++stage) part.stages.push_back(stages[stage]);
  for (SynthesisStage& each : part.stages) each.luma = false;
  part.tolerance = tolerance;
  return part;
}

void SynthesisPlan::serialize(State& state) {
  state.serialize("tolerance", tolerance);
  int count = static_cast<int>(stages.size());
  state.serialize("stages", count, 1, 100);
  stages.resize(count);
  for (int i = 0; i < count; ++i) {
    SynthesisStage& stage = stages[i];
    const std::string name = "stage" + std::to_string(i);
    int metric = std::to_underlying(stage.distance.metric);
    state.serialize(name + "_steps", stage.steps, 0, 1'000'000'000);
    state.serialize(name + "_metric", metric, 0, std::to_underlying(Metric::kEntrywise));
    stage.distance.metric = static_cast<Metric>(metric);
    state.serialize(name + "_whitening", stage.distance.whitening);
    state.serialize(name + "_floor", stage.distance.floor);
    state.serialize(name + "_leak", stage.distance.leak);
    state.serialize(name + "_overlap", stage.distance.overlap);
    state.serialize(name + "_components", stage.components, 1, 4);
    state.serialize(name + "_lifting_noise", stage.lifting_noise);
    state.serialize(name + "_penalty", stage.penalty);
    state.serialize(name + "_smoothing", stage.smoothing);
    state.serialize(name + "_chroma", stage.chroma);
    // The last stage is on the whole.
    if (i + 1 == count) stage.luma = stage.repair = false;
    if (i + 1 < count) state.serialize(name + "_luma", stage.luma);
    if (i + 1 < count) state.serialize(name + "_repair", stage.repair);
  }
}

// The last stage has far more steps than it needs. Fewer in all are taken from it first, until the
// others have half, and more are shared by all.
SynthesisPlan plan_synthesis(const CovarianceMap& map, const SynthesisOptions& options) {
  SynthesisPlan plan = default_plan(map, options);
  plan.tolerance = options.tolerance.value_or(plan.tolerance);
  if (options.steps) {
    const int usual = plan.steps();
    const int fewest = std::min(usual, 2 * (usual - plan.stages.back().steps));
    const int whole = std::max(1, std::clamp(*options.steps, fewest, usual));
    for (SynthesisStage& stage : plan.stages) {
      stage.steps = static_cast<int>(std::int64_t{stage.steps} * *options.steps / whole);
    }
    plan.stages.back().steps += *options.steps - plan.steps();
  }
  return plan;
}

}  // namespace lowdim
