#include "lowdim/jobs/synthesis.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "lowdim/compute/field_distance.h"
#include "lowdim/jobs/checkpoint.h"
#include "lowdim/model/luminance.h"
#include "lowdim/optimize/descent.h"
#include "lowdim/optimize/lbfgs.h"

namespace lowdim {
namespace {

using enum SynthesisStage::Solver;

// L-BFGS has stalled when the loss falls by less than this share in this many steps.
constexpr double kLeastGain = 2e-3;
constexpr int kPlateauSteps = 50;

MapLayout with_summands(MapLayout layout, int summands) {
  layout.summands = summands;
  return layout;
}

SynthesisPlan if_it_fits(const Compute& compute, const CovarianceMap& map, SynthesisPlan plan) {
  const MatrixField::Shape field = map.layout().field(map.bank);
  double most = 0;
  for (const SynthesisStage& stage : plan.stages) {
    const MapLayout layout = with_summands(map.layout(), stage.summands);
    const int vectors = stage.solver == kWhitened ? 7 + 2 * stage.memory : 6;
    most = std::max(most, 4.0 * vectors * static_cast<double>(layout.values()) +
                              (stage.summands > 1 ? MapOperator::bytes(map.bank, layout) : 0));
  }
  const double fields = 5 * 4.0 * field.cells() * field.entries();
  compute.require_memory(most + fields + MapOperator::bytes(map.bank, map.layout()),
                         "lower it with --max-size, --grey or a larger --stride");
  return plan;
}

FilterBank of_unit_energy(FilterBank bank) {
  const double norm = std::sqrt(energy(bank.taps));
  for (float& tap : bank.taps) tap = static_cast<float>(tap / norm);
  return bank;
}

MatrixField of_unit_scale(MatrixField matrices) {
  matrices.scale(static_cast<float>(std::pow(map_scale(matrices), -2)));
  return matrices;
}

Descent::Schedule schedule(const SynthesisStage& stage, int stride) {
  const double area = stride * stride;  // each pixel lies under 1/area of the windows' weight
  if (stage.solver == kPaper) {
    return [=](int step) { return Descent::Step{0.1 * area / (1 + step / 100.0)}; };
  }
  return [=](int step) {
    return Descent::Step{stage.rate * area * (1 - 1.0 * step / stage.steps),
                         step < 20 ? 0.5 : stage.momentum};
  };
}

}  // namespace

Synthesis::Synthesis(Compute& compute, const CovarianceMap& map, const Options& options,
                     SynthesisStart start)
    : Synthesis(compute, map, options, std::move(start), plan_synthesis(map, options)) {}

Synthesis::Synthesis(Compute& compute, const CovarianceMap& map, const Options& options,
                     SynthesisStart start, SynthesisPlan plan)
    : compute_(compute),
      options_(options),
      start_(std::move(start)),
      plan_(if_it_fits(compute, map, std::move(plan))),
      source_(map.source),
      layout_(map.layout()),
      unit_(map_scale(map.matrices) / std::sqrt(energy(map.bank.taps))),
      bank_(of_unit_energy(map.bank)),
      target_(of_unit_scale(map.matrices)),
      mismatch_(compute, target_),
      map_operator_(compute, bank_, layout_),
      actual_(target_.shape()),
      map_gradient_(target_.shape()),
      random_(options.seed) {
  start_.check(source_);
  start_stage(first_pixels(map));
  if (source_.least == source_.greatest) stop(StopReason::kMatched);
  begin(plan_.steps());
}

std::vector<float> Synthesis::first_pixels(const CovarianceMap& map) {
  std::vector<float> pixels(layout_.values());
  if (start_.image) {
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = to_working(start_.value(i));
    return pixels;
  }
  if (source_.least < source_.greatest)
    random_.fill_normal(pixels, static_cast<float>(plan_.noise));
  if (plan_.start_from_luminance) {
    std::ranges::transform(
        pixels, luminance(map).values, pixels.begin(),
        [&](float noise, float level) { return noise + static_cast<float>(level / unit_); });
  } else {
    for (float& pixel : pixels) pixel += to_working(source_.mean);
  }
  return pixels;
}

// Only the first summand is a picture.
Box Synthesis::bounds(std::size_t size) const {
  if (stage().solver == kPaper && !start_.mask) return {};
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Box box{Floats(size, -kInfinity), Floats(size, kInfinity)};
  if (stage().solver != kPaper) {
    std::fill_n(box.lower.begin(), layout_.values(), to_working(source_.least));
    std::fill_n(box.upper.begin(), layout_.values(), to_working(source_.greatest));
  }
  for (std::size_t i = 0; start_.mask && i < size; ++i) {
    if (!start_.holds(i)) continue;
    box.lower[i] = box.upper[i] = i < layout_.values() ? to_working(start_.value(i)) : 0;
  }
  return box;
}

void Synthesis::start_stage(std::vector<float> pixels) {
  while (stage().steps == 0 && !in_last_stage()) ++stage_;
  stage_start_ = steps();
  optimizer_.reset();
  plateau_ = Plateau(kPlateauSteps);

  const MapLayout layout = with_summands(layout_, stage().summands);
  const std::size_t kept = std::min(pixels.size(), layout.values());
  if (std::exchange(summands_, layout.summands) != layout.summands) {
    lifted_operator_.reset();
    if (layout.summands > 1) lifted_operator_.emplace(compute_, bank_, layout);
  }
  pixels.resize(layout.values());
  random_.fill_normal(std::span(pixels).subspan(kept), static_cast<float>(plan_.extra_noise));

  if (stage().solver != kWhitened) {
    optimizer_ = std::make_unique<Descent>(compute_, pixels, bounds(pixels.size()),
                                           schedule(stage(), layout_.settings.stride));
    return;
  }
  if (std::exchange(metric_floor_, stage().floor) != stage().floor) {
    metric_ = matrix_power(compute_, target_, -0.5, stage().floor);
  }
  const double first_step = steps() == 0 ? 1e-2 : 1e-4;
  optimizer_ = std::make_unique<Lbfgs>(compute_, pixels, bounds(pixels.size()),
                                       Lbfgs::Settings{stage().memory, first_step});
}

double Synthesis::loss(std::span<const float> pixels, std::span<float> gradient) {
  MapOperator& map_operator = lifted_operator_ ? *lifted_operator_ : map_operator_;
  map_operator.set_pixels(pixels);
  map_operator.compute_map(actual_);
  double value = stage().solver == kWhitened
                     ? whitened_distance(compute_, actual_, target_, metric_, &map_gradient_)
                     : absolute_distance(compute_, actual_, target_, map_gradient_);
  map_operator.pixel_gradient(map_gradient_, gradient);
  if (stage().penalty > 0) {
    const std::size_t first = layout_.values();
    value += add_energy(compute_, static_cast<float>(stage().penalty), pixels.subspan(first),
                        gradient.subspan(first));
  }
  return value;
}

void Synthesis::advance() {
  optimizer_->step([this](auto pixels, auto gradient) { return loss(pixels, gradient); });
  if (plan_.tolerance > 0 && !lifted_operator_ && optimizer_->evaluated_point() &&
      mismatch_(actual_) <= plan_.tolerance) {
    return stop(StopReason::kMatched);
  }
  const double value = optimizer_->value();
  const bool stalled = optimizer_->stuck() ||
                       (stage().solver == kWhitened && plateau_.reached(value, kLeastGain * value));
  if (in_last_stage()) {
    if (stalled) stop(StopReason::kNoLongerImproving);
    return;
  }
  if (!stalled && steps() - stage_start_ < stage().steps) return;
  ++stage_;
  start_stage({optimizer_->point().begin(), optimizer_->point().end()});
}

Image Synthesis::image() const {
  Image image(source_.width, source_.height, source_.channels, source_.depth);
  image.profile = source_.profile;
  // Changing scale rounds, which must not take a pixel on a bound past it.
  const bool bounded = stage().solver != kPaper || source_.least == source_.greatest;
  std::ranges::transform(
      optimizer_->point().first(layout_.values()), image.values.begin(), [&](float pixel) {
        const auto value = static_cast<float>(pixel * unit_ - source_.offset);
        return bounded ? std::clamp(value, source_.least, source_.greatest) : value;
      });
  for (std::size_t i = 0; start_.mask && i < image.values.size(); ++i) {
    if (start_.holds(i)) image.values[i] = start_.value(i);
  }
  return image;
}

Json Synthesis::identity() const {
  std::uint32_t input = fingerprint(bank_.taps);
  for (int entry = 0; entry < target_.shape().entries(); ++entry) {
    input = fingerprint({target_.plane(entry), std::size_t{1} * target_.shape().cells()}, input);
  }
  if (start_.mask)
    input = fingerprint(start_.mask->values, fingerprint(start_.image->values, input));
  return {{"job", "synth"},
          {"simd", compute_.simd().name},
          {"method", kMethodNames[static_cast<int>(options_.method)]},
          {"seed", options_.seed},
          {"window", layout_.settings.window},
          {"stride", layout_.settings.stride},
          {"input", input}};
}

void Synthesis::exchange(State& state) {
  plan_.exchange(state);
  state.exchange("stage", stage_, 0, static_cast<int>(plan_.stages.size()) - 1);
  if (state.loading) {
    plan_.tolerance = options_.tolerance.value_or(plan_.tolerance);
    set_most_steps(options_.steps.value_or(plan_.steps()));
    start_stage(std::vector<float>(layout_.values()));
  }
  state.exchange("stage_start", stage_start_, 0, steps());
  state.exchange("random", random_.state());
  plateau_.exchange(state);
  optimizer_->exchange(state);
  bool matched = stop_reason() == StopReason::kMatched;
  state.exchange("matched", matched);
  if (state.loading && matched && mismatch() <= plan_.tolerance) stop(StopReason::kMatched);
}

double Synthesis::mismatch() {
  map_operator_.set_pixels(optimizer_->point().first(layout_.values()));
  map_operator_.compute_map(actual_);
  return mismatch_(actual_);
}

void require_synthesis_memory(const Compute& compute, const FilterBank& bank,
                              const MapLayout& layout, const Options& options) {
  const CovarianceMap outline{
      bank, layout.settings, {layout.width, layout.height, layout.channels}, {}, {}};
  if_it_fits(compute, outline, plan_synthesis(outline, options));
}

Json describe_synthesis(Compute& compute, const Image& image, const CovarianceMap& map,
                        const Image* original) {
  const ImageStatistics moments = statistics(image);
  Json report = {{"map_mismatch", map_mismatch(compute, image, map)},
                 {"measurements", map.measurements()},
                 {"mean", moments.mean},
                 {"rms_contrast", moments.deviation}};
  if (original) report["relative_error"] = relative_error(image, *original);
  return report;
}

}  // namespace lowdim
