#include "learning/bank_learner.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>
#include <utility>

#include "image/noise.h"
#include "jobs/records.h"
#include "learning/exact_terms.h"
#include "learning/map_planes.h"
#include "learning/weight_tuning.h"
#include "lowdim/error.h"
#include "model/filter_bank.h"
#include "optimize/checkpoint.h"
#include "optimize/descent.h"
#include "optimize/lbfgs.h"

namespace lowdim {
namespace {

// L-BFGS keeps one batch of crops, and the paper's descent draws a new one at each step.
constexpr int kFixedCrops = 16;
constexpr int kFreshCrops = 4;

// The responses in a crop: 8 × 8 windows, which with 20 taps fill a transform of 96 × 96.
constexpr int kCropResponses = 72;

constexpr int kLbfgsSteps = 4000;
constexpr int kDescentSteps = 12000;
constexpr int kDescentRound = 4000;
constexpr double kMostWarmUp = 0.75;  // of the steps

// A round of L-BFGS ends when the objective falls by less than this in this many steps.
constexpr double kLeastGain = 1e-4;
constexpr int kPlateauSteps = 25;

// That of a bank that reconstructs is one.
constexpr double kRunawayEnergy = 1e4;

int count_crops(const TrainingOptions& options) {
  return options.method == Method::kPaper ? kFreshCrops : kFixedCrops;
}

// L-BFGS takes a third of the steps when the reconstruction term is whitened fully.
double scaling_exponent(Method method) { return method == Method::kPaper ? 0.25 : 0.5; }

TrainingSet collect(std::vector<Image> images, const TrainingOptions& options) {
  TrainingSet set(options.kernel, options.log_intensity);
  for (Image& image : images) set.add(std::move(image));
  return set;
}

ObjectiveWeights first_weights(const TrainingOptions& options) {
  const ObjectiveWeights usual;
  return {options.local_weight, options.reconstruction_weight.value_or(usual.reconstruction),
          options.diversity_weight.value_or(usual.diversity)};
}

// "As high as possible without causing any instability": near a bank that reconstructs, no
// curvature exceeds 8 λ K². The floor on λ keeps the rate finite when that term is switched off.
double descent_rate(const ObjectiveWeights& weights, int kernel) {
  return 1.8 / (8 * std::max(weights.reconstruction, ObjectiveWeights().reconstruction) * kernel *
                kernel);
}

std::vector<Image> release(Compute& compute, TrainingSet set, const TrainingOptions& options,
                           const std::optional<FilterBank>& first_layer) {
  std::vector<Image> images = std::move(set).release();
  if (options.matched_noise) {
    Random random(options.seed);
    for (Image& image : images) image = matched_noise(image, random);
  }
  if (!first_layer) return images;
  return map_planes(compute, std::move(images), *first_layer, options.kernel);
}

}  // namespace

BankLearner::BankLearner(Compute& compute, std::vector<Image> images,
                         const TrainingOptions& options,
                         const std::optional<FilterBank>& first_layer)
    : BankLearner(compute, collect(std::move(images), options), options, first_layer) {}

BankLearner::BankLearner(Compute& compute, TrainingSet images, const TrainingOptions& options,
                         const std::optional<FilterBank>& first_layer)
    : compute_(compute),
      options_(options),
      ensemble_(compute, release(compute, std::move(images), options, first_layer), options.kernel),
      random_(options.seed),
      weights_(first_weights(options)),
      start_(options.filters, options.kernel),
      trial_(start_),
      power_(ensemble_.power_spectrum(compute, SpectralTerms::grid(options.kernel))),
      spectral_terms_(compute, start_, power_),
      crop_width_(std::min(kCropResponses + options.kernel - 1, ensemble_.least_width())),
      crop_height_(std::min(kCropResponses + options.kernel - 1, ensemble_.least_height())),
      crops_(static_cast<std::size_t>(crop_width_) * crop_height_ * count_crops(options)),
      local_term_(compute, start_, crop_width_, crop_height_, count_crops(options)),
      warming_up_(options.method == Method::kAuto && options.local_weight > 0) {
  if (options.gradient_scaling)
    scaling_.emplace(options.kernel, power_, scaling_exponent(options.method));
  for (int i = 0; i < start_.count; ++i) randomize_filter(i, 1.0 / start_.count);
  draw_crops();
  start_round();
  begin(options.steps.value_or(options.method == Method::kPaper ? kDescentSteps : kLbfgsSteps));
}

// Noise under the blurring window, so that the filter is centred from the start.
void BankLearner::randomize_filter(int index, double filter_energy) {
  const std::span filter = start_.filter(index);
  random_.fill_normal(filter);
  std::ranges::transform(filter, blurring_window(start_.size), filter.begin(), std::multiplies());
  const double gain = std::sqrt(filter_energy / energy(filter));
  for (float& tap : filter) tap = static_cast<float>(gain * tap);
}

// Zero is a local minimum for a filter whatever the weights, and a weak new one falls back into it.
// So it takes half of the strongest filter, which keeps the reconstruction, and the diversity term
// drives the two apart.
void BankLearner::revive_filter(int index) {
  const auto strength = [&](int i) { return i == index ? 0 : energy(start_.filter(i)); };
  int donor = 0;
  for (int i = 1; i < start_.count; ++i) donor = strength(i) > strength(donor) ? i : donor;
  randomize_filter(index, 0.01 * strength(donor));
  for (float* revived = start_.filter(index).data(); float& tap : start_.filter(donor)) {
    tap /= std::numbers::sqrt2_v<float>;
    *revived++ += tap;
  }
}

void BankLearner::draw_crops() {
  ensemble_.draw_crops(random_, crop_width_, crop_height_, crops_);
  local_term_.set_crops(crops_);
}

void BankLearner::start_round() {
  round_start_ = steps();
  plateau_ = Plateau(kPlateauSteps);
  const std::vector<float> variables(start_.taps.size());
  if (options_.method == Method::kPaper) {
    const double rate = descent_rate(weights_, start_.size);
    optimizer_ = std::make_unique<Descent>(compute_, variables, Box(), [=](int) { return rate; });
  } else {
    optimizer_ = std::make_unique<Lbfgs>(compute_, variables, Box(),
                                         Lbfgs::Settings{.memory = 20, .first_step = 1e-4});
  }
}

void BankLearner::set_taps(std::span<const float> variables) {
  std::ranges::copy(variables, trial_.taps.begin());
  if (scaling_) scaling_->apply(trial_.taps);
  std::ranges::transform(trial_.taps, start_.taps, trial_.taps.begin(), std::plus());
}

double BankLearner::objective(std::span<const float> variables, std::span<float> gradient) {
  set_taps(variables);
  ObjectiveTerms terms = spectral_terms_.evaluate(trial_.taps, weights_, gradient);
  if (!warming_up_ && weights_.local > 0) {
    terms.local_dimensionality = local_term_.add_gradient(trial_.taps, weights_.local, gradient);
  }
  if (scaling_) scaling_->apply(gradient);
  return terms.weighted(weights_);
}

// Whether there is reason for another round.
bool BankLearner::retune() {
  const double error = estimated_terms().reconstruction_error();
  start_ = bank();
  const std::vector<int> redundant = redundant_filters(compute_, start_);
  const TunedWeights tuned{!options_.reconstruction_weight, !options_.diversity_weight};
  const ObjectiveWeights old =
      std::exchange(weights_, tune(weights_, tuned, error, !redundant.empty()));
  if (weights_.diversity != old.diversity) {
    for (const int index : redundant) revive_filter(index);
  }
  return weights_ != old;
}

void BankLearner::advance() {
  const bool descent = options_.method == Method::kPaper;
  if (descent) draw_crops();
  optimizer_->step(
      [this](auto variables, auto gradient) { return objective(variables, gradient); });
  // Diversity rewards ever larger filters, and only the reconstruction term holds them back.
  if (optimizer_->evaluated_point() && !(energy(trial_.taps) < kRunawayEnergy)) {
    throw Error(
        "the filters grew without bound at weights of '{}' for reconstruction and '{}' for "
        "diversity",
        weights_.reconstruction, weights_.diversity)
        .with_remedies({"reconstruction_weight", "diversity_weight"});
  }
  const bool round_over = descent ? steps() - round_start_ == kDescentRound
                                  : optimizer_->stuck() ||
                                        plateau_.reached(optimizer_->value(), kLeastGain) ||
                                        (warming_up_ && steps() >= kMostWarmUp * most_steps());
  if (!round_over || steps() == most_steps()) return;
  const bool retuned = retune();
  const bool was_warming_up = std::exchange(warming_up_, false);
  start_round();
  if (!retuned && !was_warming_up && !descent) stop(StopReason::kNoLongerImproving);
}

Json BankLearner::identity() const {
  std::uint32_t input = 0;
  for (const Image& image : ensemble_.images()) input = fingerprint(image.values, input);
  Json json = {{"job", "train"}, {"simd", compute_.simd().name}};
  TrainingOptions options = options_;
  options.steps.reset();
  Fields fields = options.fields();
  // The input's fingerprint stands for how it was read.
  std::erase_if(fields,
                [](const Field& field) { return field.about.group == Field::Group::kReading; });
  json.update(to_json(fields));
  json.erase("bank_xxh128");
  json["input"] = input;
  return json;
}

void BankLearner::serialize(State& state) {
  state.serialize("random", random_.state());
  state.serialize("reconstruction_weight", weights_.reconstruction);
  state.serialize("diversity_weight", weights_.diversity);
  state.serialize("start", start_.taps);
  state.serialize("warming_up", warming_up_);
  if (state.loading) start_round();
  state.serialize("round_start", round_start_, 0, steps());
  plateau_.serialize(state);
  optimizer_->serialize(state);
}

FilterBank BankLearner::bank() {
  set_taps(optimizer_->point());
  return trial_;
}

FilterBank BankLearner::sorted_bank() {
  return sorted_by_frequency(compute_, with_one_low_pass(bank()));
}

ObjectiveTerms BankLearner::estimated_terms() {
  set_taps(optimizer_->point());
  std::vector<float> gradient(trial_.taps.size());
  ObjectiveTerms terms = spectral_terms_.evaluate(trial_.taps, weights_, gradient);
  terms.local_dimensionality = local_term_.value(trial_.taps);
  return terms;
}

ObjectiveTerms BankLearner::exact_terms() {
  return lowdim::exact_terms(compute_, ensemble_, with_one_low_pass(bank()));
}

}  // namespace lowdim
