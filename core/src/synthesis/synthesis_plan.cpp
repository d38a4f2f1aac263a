#include "synthesis/synthesis_plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/luminance.h"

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

// Small windows near the fovea stick in patches of the wrong sign, and seldom get far below this.
constexpr double kFoveatedTolerance = 5e-3;

// About what the low-pass entries of one scale weigh on a change of the mean.
constexpr double kMeanWeight = 3;

// A hairline along the edge, which many scans have, may keep the wrong sign. A run that waited for
// it took 1,400 steps, and its picture was no better than after 300.
constexpr Patience kPhotographPatience{
    .stalled_gain = 0.03, .slow_gain = 0.2, .good_enough = kTolerance};

// Narrow foveated windows creep towards their tolerance for thousands of steps.
constexpr Patience kFoveatedPatience{.stalled_gain = 0.12};

// No image has an edited map. Going on to a gain of 0.001 takes three times the steps, and lowers
// the mismatch by 1 to 13%.
constexpr Patience kEditPatience{.stalled_gain = 0.03};

// The picture of an edited or stacked map still changes below kTolerance.
constexpr double kFineTolerance = 5e-4;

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

bool shows_grid(const CovarianceMap& map) {
  return map.settings.window > 4 * kFinestStride || map.settings.stride > kFinestStride;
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
  constexpr int kRepairs = 4;
  SynthesisStage polish = polishing(map, false, 60);
  polish.luma = has_luma(map);
  SynthesisStage repair = exact_lifting(map, 260);
  repair.lifting_noise = 1;
  repair.penalty *= 0.3;  // with the whole of it, three rounds left one crop at 0.5%, not 0.03%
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

// For a live picture. Strong detail and coarse detail come first, with the phase that the luminance
// gives them. At 16/4 a mismatch of 0.02 takes a third fewer steps than by polishing alone, and the
// error is a tenth lower. So short a lifted stage would leave a blur that is slow to sharpen.
SynthesisPlan rough_plan(const CovarianceMap& map) {
  constexpr int kSteps = 40;
  SynthesisStage rough = polishing(map, false, kSteps);
  rough.distance = {.whitening = 0.63, .overlap = overlap(map, 1.5)};
  rough.smoothing = kWideSmoothing;
  rough.chroma = has_luma(map) ? kChroma : 1;
  return {.stages = {rough, polishing(map, has_luma(map), kMostSteps - kSteps)},
          .detail_noise = shows_grid(map) ? 1.5 : 0.3};
}

// The chroma's own detail is not lifted. Drawn from coarse to fine before it is polished, it lowers
// the error by 3%, and that of grass by a tenth.
SynthesisStage finding_chroma(const CovarianceMap& map) {
  return {.steps = 25,
          .distance = {.whitening = 0.8, .overlap = overlap(map, 1.5)},
          .smoothing = kWideSmoothing,
          .chroma = kChroma,
          .patient = true};
}

// Polishing converges only as far as the phase is right, so a tighter tolerance takes more lifting:
// 120 steps for 0.002, and 360 for 0.0005.
SynthesisPlan lifted_plan(const CovarianceMap& map, std::optional<double> tolerance) {
  const double tighter = kTolerance / std::max(tolerance.value_or(kTolerance), kTolerance / 10);
  const int steps = static_cast<int>(120 * std::pow(tighter, 0.8));
  std::vector stages{lifting(map, steps)};
  if (has_luma(map)) stages.push_back(finding_chroma(map));
  stages.push_back(polishing(map, has_luma(map), kMostSteps - SynthesisPlan{stages}.steps()));
  return {.stages = stages,
          .tolerance = has_luma(map) ? kColourTolerance : kTolerance,
          .detail_noise = shows_grid(map) ? 0.5 : 0.1,
          .patience = tolerance ? Patience() : kPhotographPatience};
}

// A window's low-pass entry is its squared mean plus the variance of the coarsest detail, and the
// other entries say little of how it divides: at a scaling of 1.5 a twelfth of the contrast was
// lost. So the recorded mean is held, unless the matrices were changed.
double mean_weight(const CovarianceMap& map) {
  return holds_mean(map) && map.edits.empty() && !map.source.log_mean ? kMeanWeight : 0;
}

// A step costs a quarter of one at the next finer scale, and half under foveated windows. Under a
// window of 256, half as many at the coarse scales left an octave with 0.75 of its power. The edits
// of two scales contradict each other, and many steps settle that with blocks.
int steps_at_scale(const CovarianceMap& map, int scale) {
  if (!map.edits.empty()) return 40;
  if (map.settings.foveation) return scale > 1 ? 70 : 40;
  return scale > 1 ? 300 : 80 + 40 * scale;
}

// For several scales, or foveated windows. Each scale adds noise about as strong as its detail,
// since without that the enlarged picture's aliases grow into blocks.
SynthesisPlan coarse_to_fine_plan(const CovarianceMap& map, const SynthesisOptions& options) {
  const bool foveated = map.settings.foveation.has_value();
  const bool edited = !map.edits.empty();
  // In a ring, foveated windows are listed beside their neighbours.
  const double undone = foveated ? 0.7 : overlap(map, 0.7);
  const Distance distance{.whitening = edited ? 0.5 : 0.75,
                          .overlap = edited ? 0 : undone,
                          .mean_weight = mean_weight(map)};

  SynthesisPlan plan{.stages = {},
                     .tolerance = foveated ? kFoveatedTolerance : kTolerance,
                     .detail_noise = foveated ? 0.7 : 1.1};
  if (!options.tolerance && (edited || foveated))
    plan.patience = edited ? kEditPatience : kFoveatedPatience;
  const auto add = [&](int scale, int steps, bool luma) {
    const bool in_colour = has_luma(map) && !luma;
    plan.stages.push_back({.steps = steps,
                           .distance = distance,
                           .smoothing = foveated ? 0 : kSmoothing,
                           .chroma = in_colour ? kChroma : 1,
                           .luma = luma,
                           .scale = scale,
                           .patient = true});
    if (in_colour && !edited) plan.stages.back().distance.whitening = 0.85;
  };

  const int coarsest = map.settings.scales - 1;
  // The coarsest scale is like the paper's own map, and has its local minima. At a window of 256
  // they put an octave's power off by up to 44%, and after lifting by 13%.
  if (options.method == Method::kAuto && !foveated && !edited) {
    const CovarianceMap outline{map.banks,
                                map.layout().from_scale(coarsest).settings,
                                {.channels = map.source.channels},
                                {},
                                {}};
    plan.stages.push_back(lifting(outline, 150));
    plan.stages.back().scale = coarsest;
  }
  // The finest scale has a patient stage too, since the mismatch hardly sees faint detail: a soft
  // photograph was matched after 8 steps, with nearly three times the power in its finest octave.
  const bool luma_first = has_luma(map) && !edited;
  for (int scale = coarsest; scale >= 0 && options.method == Method::kAuto; --scale) {
    const int steps = steps_at_scale(map, scale);
    if (luma_first) add(scale, steps, true);
    add(scale, luma_first ? steps / 2 : steps, false);
  }
  // Most photographs are matched long before these run out. One that is not gains little from more,
  // and under a window of 256 a thousand drew blocks.
  add(0, 500, false);
  plan.stages.back().patient = false;

  return plan;
}

// In 600 steps, full whitening with the overlap undone halves the mismatch that a power of 0.6
// leaves. A step in colour costs ten in grey, so the luma comes first.
SynthesisPlan stacked_plan(const CovarianceMap& map, const SynthesisOptions& options) {
  const SynthesisStage whole{.steps = kMostSteps / 2,
                             .distance = {.overlap = overlap(map, 0.5)},
                             .smoothing = map.settings.stride > kFinestStride ? kSmoothing : 0,
                             .chroma = has_luma(map) ? kChroma : 1};
  SynthesisPlan plan{.stages = {whole},
                     .tolerance = has_luma(map) ? kColourTolerance : kFineTolerance,
                     .white_noise = kUsualNoise,
                     .patience = options.tolerance ? Patience() : kPhotographPatience};
  if (options.method == Method::kLbfgs) {
    plan.tolerance = kTolerance;
  } else if (has_luma(map)) {
    SynthesisStage& luma = *plan.stages.insert(plan.stages.begin(), whole);
    luma.steps = 150;
    luma.luma = true;
  }
  return plan;
}

SynthesisPlan default_plan(const CovarianceMap& map, const SynthesisOptions& options) {
  if (options.method == Method::kPaper) {
    return {.stages = {{kMostSteps, {Metric::kAbsolute}}}, .white_noise = 0.05};
  }
  if (!map.banks.second && (map.settings.scales > 1 || map.settings.foveation)) {
    return coarse_to_fine_plan(map, options);
  }
  const bool quickest = options.method == Method::kLbfgs;
  // No image has an edited map. Lifting would only fit it with what is then dropped, and undoing
  // the overlap would chase the jumps that the edit left between windows.
  if (!map.edits.empty()) {
    return {.stages = {{.steps = kMostSteps,
                        .distance = {.whitening = 0.5},
                        .chroma = has_luma(map) ? kChroma : 1}},
            .tolerance = quickest ? kTolerance : kFineTolerance,
            .white_noise = kUsualNoise,
            .patience = options.tolerance ? Patience() : kEditPatience};
  }
  if (map.banks.second) return stacked_plan(map, options);
  if (is_rough(options) && map.settings.stride <= kFinestStride) return rough_plan(map);
  if (quickest || numbers_per_pixel(map) < kSparse) return unlifted_plan(map);
  if (numbers_per_pixel(map) >= kOvercomplete) return exact_plan(map);
  return lifted_plan(map, options.tolerance);
}

}  // namespace

int SynthesisPlan::steps() const {
  return std::transform_reduce(stages.begin(), stages.end(), 0, std::plus(),
                               [](const SynthesisStage& stage) { return stage.steps; });
}

int SynthesisPlan::after_part(int stage) const {
  const SynthesisStage& first = stages[stage];
  const auto shares = [&](const SynthesisStage& other) {
    return first.scale > 0 ? other.scale > 0 : first.luma && other.luma;
  };
  return static_cast<int>(std::find_if_not(stages.begin() + stage + 1, stages.end(), shares) -
                          stages.begin());
}

SynthesisPlan SynthesisPlan::of_part(int stage) const {
  const SynthesisStage& first = stages[stage];
  SynthesisPlan part{.stages = {stages.begin() + stage, stages.begin() + after_part(stage)},
                     .tolerance = first.luma && first.scale == 0 ? tolerance : 0,
                     .detail_noise = detail_noise,
                     .partial = true};
  for (SynthesisStage& each : part.stages) {
    if (first.scale > 0) {
      --each.scale;
    } else if (first.luma) {
      each.luma = false;
    } else {
      each.repair = false;
    }
  }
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
    state.serialize(name + "_mean_weight", stage.distance.mean_weight);
    state.serialize(name + "_patient", stage.patient);
    state.serialize(name + "_scale", stage.scale, 0, i + 1 < count ? kMostMapScales - 1 : 0);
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
