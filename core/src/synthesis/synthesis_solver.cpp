#include "synthesis/synthesis_solver.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "lowdim/error.h"
#include "model/luminance.h"
#include "optimize/checkpoint.h"
#include "optimize/descent.h"
#include "optimize/lbfgs.h"
#include "synthesis/preconditioner.h"

namespace lowdim {
namespace {

constexpr int kPlateauSteps = 25;  // over which a plan's patience is measured

// A start as near as this has most of its phase, and lifting would only spoil it.
constexpr double kNearMismatch = 0.2;

// Twelve pairs converge no sooner, and each costs time and eight bytes a pixel. In colour three
// leave a mismatch only 3% higher than five. A large picture makes do with two, for its memory.
int remembered_pairs(const MapLayout& layout) {
  constexpr std::size_t kLarge = 20'000'000;
  if (layout.values() > kLarge) return 2;
  return layout.channels > 1 ? 3 : 5;
}

// Where measuring the mismatch adds a tenth to a step, it is done at every so many.
constexpr int kStepsBetweenLooks = 4;

SynthesisPlan if_it_fits(const Compute& compute, const CovarianceMap& map, SynthesisPlan plan) {
  int components = 1;
  for (const SynthesisStage& stage : plan.stages) {
    if (!stage.luma) components = std::max(components, stage.components);
  }
  const int vectors = components * (8 + 2 * remembered_pairs(map.layout()));
  compute.require_memory(
      MapLoss::bytes(map, components) + 4.0 * vectors * static_cast<double>(map.layout().values()),
      {"max_size", "grey", "method"});
  return plan;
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
  const bool given_start = start_.image && !plan_.partial;
  std::vector<float> picture = first_picture();
  if (layout_.settings.foveation && !plan_.partial) start_.hold_fovea(map);
  restore_held(picture);
  if (given_start) {
    // The noise of the coarse stages would leave nothing of it.
    for (SynthesisStage& each : plan_.stages) {
      if (each.scale > 0) plan_.stages.back().steps += std::exchange(each.steps, 0);
    }
    const double first_mismatch = loss_.mismatch(picture);
    if (first_mismatch <= plan_.tolerance) stop(StopReason::kMatched);
    while (first_mismatch < kNearMismatch && (stage().luma || stage().components > 1)) ++stage_;
  }
  if (source_.least == source_.greatest) stop(StopReason::kMatched);
  enter_stage(std::move(picture));
  begin(plan_.steps());
}

std::vector<float> SynthesisSolver::first_picture() {
  if (!start_.image) return usual_start();
  std::vector<float> picture(layout_.values());
  for (std::size_t i = 0; i < picture.size(); ++i) picture[i] = to_working(start_.value(i));
  if (!start_.shares) return picture;
  const std::vector<float> usual = usual_start();
  const Image shares = interpolate_windows(loss_.target(), *start_.shares);
  for (std::size_t first = 0; first < picture.size(); first += shares.pixels()) {
    for (std::size_t i = first; const float share : shares.values) {
      picture[i] += (1 - share) * (usual[i] - picture[i]);
      ++i;
    }
  }
  return picture;
}

// The paper starts from white noise, here about the mean, since x and −x have one map.
std::vector<float> SynthesisSolver::usual_start() {
  std::vector<float> picture(layout_.values());
  if (plan_.white_noise > 0) {
    random_.fill_normal(picture, static_cast<float>(plan_.white_noise * loss_.contrast()));
  }
  if (plan_.detail_noise > 0)
    add_detail_noise(compute_, loss_.target(), plan_.detail_noise, random_, picture);
  const Image levels = luminance(loss_.target());
  for (std::size_t i = 0; i < picture.size(); ++i) {
    picture[i] += by_the_paper() ? static_cast<float>(working().mean) : levels.values[i];
  }
  return picture;
}

std::vector<float> SynthesisSolver::picture() const {
  if (!part_) return {std::from_range, optimizer_->point().first(layout_.values())};
  std::vector<float> picture = picture_before_part_;
  merge_part_(part_->image(), picture);
  for (float& pixel : picture) pixel = std::clamp(pixel, working().least, working().greatest);
  restore_held(picture);
  return picture;
}

void SynthesisSolver::restore_held(std::span<float> picture) const {
  for (std::size_t i = 0; start_.mask && i < picture.size(); ++i) {
    if (start_.holds(i)) picture[i] = to_working(start_.value(i));
  }
}

void SynthesisSolver::enter_stage(std::vector<float> picture) {
  for (; !in_last_stage() || plan_.partial; ++stage_) {
    if (stage().on_part() ? start_part(picture) : stage().steps > 0 || in_last_stage()) break;
  }
  if (part_) return;
  const std::size_t size = picture.size();
  picture.resize(size * stage().components);
  for (std::size_t first = size; first < picture.size(); first += size) {
    add_detail_noise(compute_, loss_.target(), stage().lifting_noise, random_,
                     std::span(picture).subspan(first, size));
  }
  start_optimizer(picture);
}

void SynthesisSolver::leave_stage() {
  std::vector<float> result = picture();
  optimizer_.reset();
  part_.reset();
  picture_before_part_ = std::vector<float>();
  stage_ = plan_.after_part(stage_);
  enter_stage(std::move(result));
}

// Takes the picture, unless there is nothing to do.
bool SynthesisSolver::start_part(std::vector<float>& picture) {
  SynthesisPlan plan = plan_.of_part(stage_);
  if (plan.steps() == 0) return false;
  std::optional<SynthesisPart> part;
  if (stage().scale > 0) {
    // Each scale has noise of its own, which a resumed run draws again.
    const Random random(Random(options_.seed).next() + layout_.settings.scales);
    part = coarse_part(compute_, loss_.target(), picture, start_.mask, plan_.detail_noise, random);
  } else if (stage().luma) {
    part = luma_part(loss_.target(), picture, start_.mask);
  } else {
    part = stuck_part(compute_, loss_, picture, start_.mask);
  }
  if (!part) return false;
  const SynthesisOptions options{.seed = options_.seed ^ (stage_ + 1),
                                 .tolerance = options_.tolerance};
  part_ = std::make_unique<SynthesisSolver>(compute_, part->map, options, std::move(part->start),
                                            std::move(plan));
  merge_part_ = std::move(part->merge);
  picture_before_part_ = std::move(picture);
  return true;
}

// Only the first component is a picture.
Box SynthesisSolver::bounds(std::size_t size) const {
  if (by_the_paper() && !start_.mask) return {};
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Box box{Floats(size, -kInfinity), Floats(size, kInfinity)};
  if (!by_the_paper()) {
    std::fill_n(box.lower.begin(), layout_.values(), working().least);
    std::fill_n(box.upper.begin(), layout_.values(), working().greatest);
  }
  for (std::size_t i = 0; start_.mask && i < size; ++i) {
    if (!start_.holds(i)) continue;
    box.lower[i] = box.upper[i] = i < layout_.values() ? to_working(start_.value(i)) : 0;
  }
  return box;
}

void SynthesisSolver::start_optimizer(std::span<const float> variables) {
  optimizer_.reset();
  part_.reset();
  stage_start_ = steps();
  plateau_ = Plateau(kPlateauSteps);
  loss_.set_distance(stage().distance, stage().components, stage().penalty);
  if (by_the_paper()) {
    // At each scale, the windows over a pixel weigh 1/stride² in all.
    const double rate =
        0.1 * layout_.settings.stride * layout_.settings.stride / layout_.settings.scales;
    descent_scaling_ = preconditioner(compute_, layout_, stage());
    optimizer_ = std::make_unique<Descent>(
        compute_, variables, bounds(variables.size()),
        [this, rate](int step) { return rate / (1 + (stage_start_ + step) / 100.0); });
  } else {
    const double first_step = (steps() == 0 ? 3e-3 : 1e-4) * loss_.contrast();
    optimizer_ =
        std::make_unique<Lbfgs>(compute_, variables, bounds(variables.size()),
                                Lbfgs::Settings{remembered_pairs(layout_), first_step,
                                                preconditioner(compute_, layout_, stage())});
  }
}

double SynthesisSolver::tolerance() const {
  if (options_.tolerance || by_the_paper()) return plan_.tolerance;
  return std::max(plan_.tolerance, plan_.patience.good_enough);
}

void SynthesisSolver::advance() {
  if (!part_) return step_optimizer();
  part_->step();
  if (!part_->done()) return;
  if (in_last_stage()) return stop(StopReason::kNoLongerImproving);
  leave_stage();
}

void SynthesisSolver::step_optimizer() {
  const bool polishes = stage().components == 1;
  const bool watch = polishes && plan_.tolerance > 0 && (!stage().patient || options_.tolerance) &&
                     (loss_.watches_for_free() || steps() % kStepsBetweenLooks == 0);
  optimizer_->step([&](std::span<const float> images, std::span<float> gradient) {
    const double loss = loss_(images, gradient, watch);
    if (descent_scaling_) descent_scaling_(gradient, gradient);
    return loss;
  });
  const double value = optimizer_->value();
  const double fall = by_the_paper() ? INFINITY : plateau_.fall(value);
  const bool stalled = optimizer_->stuck() || fall <= plan_.patience.stalled_gain * value;
  const bool slow =
      stalled || (polishes && !stage().patient && fall <= plan_.patience.slow_gain * value);
  const double enough = slow ? tolerance() : plan_.tolerance;
  if (watch && optimizer_->evaluated_point() && loss_.last_mismatch() <= enough) {
    stop(StopReason::kMatched);
  } else if (in_last_stage() && !plan_.partial) {
    if (stalled)
      stop(loss_.mismatch(picture()) <= enough ? StopReason::kMatched
                                               : StopReason::kNoLongerImproving);
  } else if (slow || steps() - stage_start_ >= stage().steps) {
    in_last_stage() ? stop(StopReason::kNoLongerImproving) : leave_stage();
  }
}

Image SynthesisSolver::image() const {
  Image image;
  image.width = source_.width;
  image.height = source_.height;
  image.channels = source_.channels;
  image.depth = source_.depth;
  image.values = picture();
  // Changing scale rounds, which must not take a pixel on a bound past it.
  const bool bounded = !by_the_paper() || source_.least == source_.greatest;
  std::ranges::transform(image.values, image.values.begin(), [&](float pixel) {
    const auto value = static_cast<float>(pixel * loss_.unit() - source_.offset);
    return bounded ? std::clamp(value, source_.least, source_.greatest) : value;
  });
  for (std::size_t i = 0; start_.mask && i < image.values.size(); ++i) {
    if (start_.holds(i)) image.values[i] = start_.value(i);
  }
  return image;
}

double SynthesisSolver::mismatch_of(Image image) {
  for (float& value : image.values) value = to_working(value);
  return loss_.map_mismatch(image.values);
}

Json SynthesisSolver::identity() const {
  std::uint32_t input = fingerprint(loss_.target().banks.first.taps);
  for (int scale = 0; scale < layout_.settings.scales; ++scale) {
    const MatrixField& target = loss_.target().scale(scale);
    for (int entry = 0; entry < target.shape().entries(); ++entry) {
      input = fingerprint({target.plane(entry), std::size_t{1} * target.shape().cells()}, input);
    }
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
          {"usual_stride", layout_.settings.stride == usual_stride(layout_.settings.window)},
          {"input", input}};
}

// Format 1 was written by another solver, and perhaps with other shipped banks. Its picture is good
// all the same, and one of this input has a slope near one on the map's luminance.
bool SynthesisSolver::adopts(State& state) {
  if (state.format > 1) return false;
  std::vector<float> picture = state.load_array("point");
  if (picture.size() < layout_.values()) return false;
  picture.resize(layout_.values());
  const Image levels = luminance(loss_.target());
  double covariance = 0;
  double variance = 0;
  for (std::size_t i = 0; i < picture.size(); ++i) {
    covariance += (picture[i] - working().mean) * (levels.values[i] - working().mean);
    variance += std::pow(levels.values[i] - working().mean, 2);
  }
  if (!state.same_input && !(std::abs(covariance / variance - 1) < 0.3)) return false;
  stage_ = static_cast<int>(plan_.stages.size()) - 1;
  start_optimizer(picture);
  return true;
}

void SynthesisSolver::serialize(State& state) {
  plan_.serialize(state);
  if (loss_.target().banks.second &&
      std::ranges::any_of(plan_.stages, [](const SynthesisStage& each) {
        return each.repair || each.scale > 0 || each.components > 1;
      })) {
    throw Error("the checkpoint's plan does not suit two layers");
  }
  if (std::ranges::any_of(plan_.stages, [&](const SynthesisStage& each) {
        const MapSettings& settings = layout_.settings;
        return each.scale >= settings.scales ||
               (each.repair && (settings.scales > 1 || settings.foveation));
      })) {
    throw Error("the checkpoint's plan does not suit the map's windows");
  }
  state.serialize("stage", stage_, 0, static_cast<int>(plan_.stages.size()) - 1);
  if (state.loading && !plan_.partial) {
    plan_.tolerance = options_.tolerance.value_or(plan_.tolerance);
    set_most_steps(options_.steps.value_or(plan_.steps()));
  }
  state.serialize("random", random_.state());
  if (stage().on_part()) {
    // The part is made anew from the picture that it was taken from.
    if (state.loading) picture_before_part_.resize(layout_.values());
    state.serialize("picture", picture_before_part_);
    if (state.loading) {
      optimizer_.reset();
      std::vector<float> picture = picture_before_part_;
      if (!start_part(picture)) throw Error("the checkpoint's picture does not suit its stage");
    }
    state.within("part_", [&] { part_->serialize_with_progress(state); });
  } else {
    if (state.loading) start_optimizer(std::vector<float>(layout_.values() * stage().components));
    state.serialize("stage_start", stage_start_, 0, steps());
    plateau_.serialize(state);
    optimizer_->serialize(state);
  }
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
