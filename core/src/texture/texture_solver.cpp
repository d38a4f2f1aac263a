#include "texture/texture_solver.h"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "lowdim/error.h"
#include "lowdim/format.h"
#include "optimize/checkpoint.h"
#include "optimize/lbfgs.h"

namespace lowdim {
namespace {

constexpr int kMemory = 8;

// In working pixels: at the start, and added to each enlargement, which has no detail of its own.
constexpr float kFirstNoise = 0.3F;
constexpr float kLaterNoise = 0.1F;

// Shapes form at the coarse scales, where steps are cheap. The finest only sharpens them.
int usual_steps(int scale, int scales) {
  return scale >= 2 || scale + 1 == scales ? 200 : scale == 1 ? 100 : 40;
}

std::vector<int> plan_last_steps(int scales, std::optional<int> steps) {
  std::vector<int> last(scales);
  for (int scale = scales - 1, sum = 0; scale >= 0; --scale) {
    last[scale] = sum += usual_steps(scale, scales);
  }
  const std::int64_t usual = last.front();
  for (int& step : last)
    step = static_cast<int>(std::int64_t{step} * steps.value_or(usual) / usual);
  return last;
}

Size sample_size(const Compute& compute, const Banks& banks, Size source, int channels,
                 const TextureOptions& options) {
  const Size size = options.size.value_or(source);
  const double vectors = 4.0 * (8 + 2 * kMemory) * size.width * size.height * channels;
  compute.require_memory(TextureLoss::bytes(banks, size.width, size.height, channels) + vectors,
                         {"size", "grey"});
  return size;
}

// A scale of a few pixels cannot hold the source's statistics, and would spoil the finer ones.
TextureModel with_scales_for(TextureModel model, Size size) {
  const int side = std::min(size.width, size.height);
  while (model.scales.size() > 1 && side < kLeastCoarsestSide << (model.scales.size() - 1)) {
    model.scales.pop_back();
  }
  return model;
}

}  // namespace

TextureSolver::TextureSolver(Compute& compute, TextureModel model, const TextureOptions& options)
    : compute_(compute),
      size_(
          sample_size(compute, model.banks, {model.width, model.height}, model.channels, options)),
      model_(with_scales_for(std::move(model), size_)),
      seed_(options.seed),
      random_(options.seed),
      loss_(compute, model_, size_.width, size_.height),
      last_steps_(plan_last_steps(static_cast<int>(model_.scales.size()), options.steps)) {
  start_scale(std::vector<float>(loss_.layout(loss_.scale()).values()), kFirstNoise);
  leave_finished_scales();
  begin(last_steps_.front());
}

// The noise is mostly the same in each colour, as a photograph's detail is.
void TextureSolver::start_scale(std::vector<float> pixels, float noise) {
  std::vector<float> shared(pixels.size() / model_.channels);
  std::vector<float> own(pixels.size());
  random_.fill_normal(shared, noise);
  random_.fill_normal(own, 0.2F * noise);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] += shared[i % shared.size()] + own[i];
  start_optimizer(pixels);
}

void TextureSolver::start_optimizer(std::span<const float> pixels) {
  Box box;
  for (int c = 0; c < model_.channels; ++c) {
    box.lower.resize((c + 1) * pixels.size() / model_.channels, model_.least_working[c]);
    box.upper.resize(box.lower.size(), model_.greatest_working[c]);
  }
  optimizer_ =
      std::make_unique<Lbfgs>(compute_, pixels, std::move(box), Lbfgs::Settings{kMemory, 0.02});
}

void TextureSolver::leave_finished_scales() {
  while (loss_.scale() > 0 && steps() >= last_steps_[loss_.scale()]) {
    loss_.add_finer_scale();
    start_scale(Halving(compute_, loss_.layout(loss_.scale())).enlarge(optimizer_->point()),
                kLaterNoise);
  }
}

void TextureSolver::advance() {
  if (!optimizer_->stuck()) optimizer_->step(std::ref(loss_));
  leave_finished_scales();
  if (steps() == most_steps()) stop(StopReason::kFinished);
}

Image TextureSolver::image() const {
  std::vector<float> pixels(optimizer_->point().begin(), optimizer_->point().end());
  for (int scale = loss_.scale() - 1; scale >= 0; --scale) {
    pixels = Halving(compute_, loss_.layout(scale)).enlarge(pixels);
  }
  return model_.to_image(pixels, size_.width, size_.height);
}

Json TextureSolver::identity() const {
  std::uint32_t input = fingerprint(model_.banks.first.taps);
  if (model_.banks.second) input = fingerprint(model_.banks.second->taps, input);
  for (const TextureModel::Scale& scale : model_.scales) {
    input = fingerprint(scale.quantiles, fingerprint(scale.moments.means, input));
  }
  return {{"job", "texture"},
          {"simd", compute_.simd().name},
          {"size", formatted("{}x{}", size_.width, size_.height)},
          {"seed", seed_},
          {"steps", most_steps()},
          {"input", input}};
}

void TextureSolver::serialize(State& state) {
  int scale = loss_.scale();
  state.serialize("scale", scale, 0, loss_.scale());
  if (state.loading) {
    while (loss_.scale() > scale) loss_.add_finer_scale();
    start_optimizer(std::vector<float>(loss_.layout(scale).values()));
    if (steps() >= most_steps()) stop(StopReason::kFinished);
  }
  state.serialize("random", random_.state());
  optimizer_->serialize(state);
}

void check_texture(const Compute& compute, const Banks& banks, int width, int height, int channels,
                   const TextureOptions& options) {
  check_texture_source(compute, banks, width, height, channels, options.scales);
  sample_size(compute, banks, {width, height}, channels, options);
}

}  // namespace lowdim
