#include "synthesis/synthesis_solver.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "model/luminance.h"
#include "optimize/checkpoint.h"
#include "optimize/descent.h"
#include "optimize/lbfgs.h"

namespace lowdim {
namespace {

// L-BFGS has stalled when the loss falls by less than this share in this many steps.
constexpr double kLeastGain = 2e-3;
constexpr int kPlateauSteps = 50;

// The rounding of a colour map's floats alone can leave this much.
constexpr double kRoundingMismatch = 1e-4;

// Twelve pairs converge no sooner, and each costs time and eight bytes a pixel.
constexpr int kMemory = 5;

// Of the images that are added to the first. They start stronger than most of its detail.
constexpr float kLiftingNoise = 0.1F;

SynthesisPlan if_it_fits(const Compute& compute, const CovarianceMap& map, SynthesisPlan plan) {
  const int components = std::ranges::max(plan.stages, {}, &SynthesisStage::components).components;
  const int vectors = 3 + components * (7 + 2 * kMemory);
  compute.require_memory(
      MapLoss::bytes(map, components) + 4.0 * vectors * static_cast<double>(map.layout().values()),
      {"max_size", "grey", "method"});
  return plan;
}

// A patch with a wrong sign stands far above the rest, which go on improving by themselves.
std::vector<bool> pixels_of_stuck_windows(const Image& windows, const MapLayout& layout) {
  std::vector<float> ranked = windows.values;
  const auto median = ranked.begin() + std::ssize(ranked) / 2;
  std::ranges::nth_element(ranked, median);
  const float limit = std::max(20 * *median, 2e-3F);
  const auto [window, stride, statistic] = layout.settings;
  std::vector<bool> marks(std::size_t{1} * layout.width * layout.height);
  for (int cell = 0; cell < std::ssize(windows.values); ++cell) {
    if (windows.values[cell] <= limit) continue;
    const int row = cell / windows.width * stride;
    const int column = cell % windows.width * stride;
    for (int y = std::max(0, row - window); y < std::min(layout.height, row + stride + window);
         ++y) {
      const auto line = marks.begin() + std::ptrdiff_t{y} * layout.width;
      std::fill(line + std::max(0, column - window),
                line + std::min(layout.width, column + stride + window), true);
    }
  }
  return marks;
}

}  // namespace

SynthesisSolver::SynthesisSolver(Compute& compute, const CovarianceMap& map,
                                 const SynthesisOptions& options, SynthesisStart start)
    : SynthesisSolver(compute, map, options, std::move(start), plan_synthesis(map, options)) {}

SynthesisSolver::SynthesisSolver(Compute& compute, const CovarianceMap& map,
                                 const SynthesisOptions& options, SynthesisStart start,
                                 SynthesisPlan plan)
    : compute_(compute),
      options_(options),
      start_(std::move(start)),
      plan_(if_it_fits(compute, map, std::move(plan))),
      source_(map.source),
      layout_(map.layout()),
      loss_(compute, map),
      random_(options.seed) {
  start_.check(source_);
  enter_stage(first_pixels(map));
  const bool starts_matched = start_.image && mismatch() <= plan_.tolerance;
  if (starts_matched || source_.least == source_.greatest) stop(StopReason::kMatched);
  begin(plan_.steps());
}

// The paper starts from white noise, here about the mean, since x and −x have one map.
std::vector<float> SynthesisSolver::first_pixels(const CovarianceMap& map) {
  const Image levels = luminance(map);
  std::vector<float> picture(layout_.values());
  random_.fill_normal(picture, static_cast<float>(plan_.noise));
  for (std::size_t i = 0; i < picture.size(); ++i) {
    if (start_.image) {
      picture[i] = to_working(start_.value(i));
    } else {
      picture[i] += by_the_paper() ? to_working(source_.mean)
                                   : static_cast<float>(levels.values[i] / loss_.unit());
    }
  }
  return picture;
}

void SynthesisSolver::enter_stage(std::vector<float> variables) {
  optimizer_.reset();
  const std::size_t size = layout_.values();
  for (;; ++stage_) {
    variables.resize(size);
    variables.resize(size * stage().components);
    if (in_last_stage()) break;
    if (stage().steps == 0) continue;
    const std::span picture = std::span(variables).first(size);
    // A start that nearly has the map needs little help, and would only be spoilt by more.
    const double need =
        start_.image && stage_ == 0 ? std::min(1.0, 5 * loss_.mismatch(picture)) : 1;
    random_.fill_normal(std::span(variables).subspan(size),
                        static_cast<float>(need * kLiftingNoise));
    if (!stage().repair || confine_to_stuck_windows(variables)) break;
  }
  start_optimizer(variables);
}

// Clears the added images everywhere else, and returns whether there are any such windows.
bool SynthesisSolver::confine_to_stuck_windows(std::vector<float>& variables) {
  const std::size_t size = layout_.values();
  const std::vector<bool> stuck =
      pixels_of_stuck_windows(loss_.mismatch_by_window(std::span(variables).first(size)), layout_);
  for (std::size_t i = size; i < variables.size(); ++i) {
    if (!stuck[i % stuck.size()]) variables[i] = 0;
  }
  return std::ranges::count(stuck, true) > 0;
}

// Only the first component is a picture.
Box SynthesisSolver::bounds(std::size_t size) const {
  if (by_the_paper() && !start_.mask) return {};
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Box box{Floats(size, -kInfinity), Floats(size, kInfinity)};
  if (!by_the_paper()) {
    std::fill_n(box.lower.begin(), layout_.values(), to_working(source_.least));
    std::fill_n(box.upper.begin(), layout_.values(), to_working(source_.greatest));
  }
  for (std::size_t i = 0; start_.mask && i < size; ++i) {
    if (!start_.holds(i)) continue;
    box.lower[i] = box.upper[i] = i < layout_.values() ? to_working(start_.value(i)) : 0;
  }
  return box;
}

void SynthesisSolver::start_optimizer(std::span<const float> variables) {
  optimizer_.reset();
  stage_start_ = steps();
  plateau_ = Plateau(kPlateauSteps);
  if (by_the_paper()) {
    loss_.set_distance(std::nullopt, stage().components);
    // The windows over a pixel weigh 1/stride² in all.
    const double rate = 0.1 * layout_.settings.stride * layout_.settings.stride;
    optimizer_ = std::make_unique<Descent>(compute_, variables, bounds(variables.size()),
                                           [=](int step) { return rate / (1 + step / 100.0); });
  } else {
    loss_.set_distance(stage().whitening, stage().components, stage().floor);
    optimizer_ = std::make_unique<Lbfgs>(compute_, variables, bounds(variables.size()),
                                         Lbfgs::Settings{kMemory, steps() == 0 ? 1e-2 : 1e-4});
  }
}

void SynthesisSolver::advance() {
  optimizer_->step(std::ref(loss_));
  // Between large matrices the mismatch costs as much as the rest of a step.
  const bool looks = loss_.target().shape().order <= 12 || steps() % 10 == 0;
  if (looks && plan_.tolerance > 0 && stage().components == 1 && optimizer_->evaluated_point() &&
      loss_.last_mismatch() <= plan_.tolerance) {
    return stop(StopReason::kMatched);
  }
  const double value = optimizer_->value();
  const bool stalled =
      optimizer_->stuck() || (!by_the_paper() && plateau_.reached(value, kLeastGain * value));
  if (in_last_stage()) {
    if (!stalled) return;
    stop(!options_.tolerance && mismatch() < kRoundingMismatch ? StopReason::kMatched
                                                               : StopReason::kNoLongerImproving);
  } else if (stalled || steps() - stage_start_ >= stage().steps) {
    ++stage_;
    enter_stage({pixels().begin(), pixels().end()});
  }
}

Image SynthesisSolver::image() const {
  Image image(source_.width, source_.height, source_.channels, source_.depth);
  // Changing scale rounds, which must not take a pixel on a bound past it.
  const bool bounded = !by_the_paper() || source_.least == source_.greatest;
  std::ranges::transform(pixels(), image.values.begin(), [&](float pixel) {
    const auto value = static_cast<float>(pixel * loss_.unit() - source_.offset);
    return bounded ? std::clamp(value, source_.least, source_.greatest) : value;
  });
  for (std::size_t i = 0; start_.mask && i < image.values.size(); ++i) {
    if (start_.holds(i)) image.values[i] = start_.value(i);
  }
  return image;
}

double SynthesisSolver::mismatch_of(const Image& image) {
  std::vector<float> working = image.values;
  for (float& value : working) value = to_working(value);
  return loss_.mismatch(working);
}

Json SynthesisSolver::identity() const {
  const MatrixField& target = loss_.target();
  std::uint32_t input = fingerprint(loss_.banks().first.taps);
  for (int entry = 0; entry < target.shape().entries(); ++entry) {
    input = fingerprint({target.plane(entry), std::size_t{1} * target.shape().cells()}, input);
  }
  for (const std::optional<Image>* given : {&start_.image, &start_.mask}) {
    if (*given) input = fingerprint((*given)->values, input);
  }
  return {{"job", "synth"},
          {"simd", compute_.simd().name},
          {"method", kMethodNames[static_cast<int>(options_.method)]},
          {"seed", options_.seed},
          {"window", layout_.settings.window},
          {"stride", layout_.settings.stride},
          {"input", input}};
}

void SynthesisSolver::serialize(State& state) {
  plan_.serialize(state);
  state.serialize("stage", stage_, 0, static_cast<int>(plan_.stages.size()) - 1);
  if (state.loading) {
    plan_.tolerance = options_.tolerance.value_or(plan_.tolerance);
    set_most_steps(options_.steps.value_or(plan_.steps()));
    start_optimizer(std::vector<float>(layout_.values() * stage().components));
  }
  state.serialize("stage_start", stage_start_, 0, steps());
  state.serialize("random", random_.state());
  plateau_.serialize(state);
  optimizer_->serialize(state);
  bool matched = stop_reason() == StopReason::kMatched;
  state.serialize("matched", matched);
  if (state.loading && matched && mismatch() <= options_.tolerance.value_or(INFINITY))
    stop(StopReason::kMatched);
}

void require_synthesis_memory(const Compute& compute, const Banks& banks, const MapLayout& layout,
                              const SynthesisOptions& options) {
  const CovarianceMap outline{
      banks, layout.settings, {layout.width, layout.height, layout.channels}, {}, {}};
  if_it_fits(compute, outline, plan_synthesis(outline, options));
}

}  // namespace lowdim
