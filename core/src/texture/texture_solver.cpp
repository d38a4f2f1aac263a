#include "texture/texture_solver.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "lowdim/error.h"
#include "lowdim/format.h"
#include "optimize/checkpoint.h"
#include "optimize/lbfgs.h"
#include "texture/periodic_filters.h"

namespace lowdim {
namespace {

constexpr int kMemory = 8;

// A frequency enters at the first scale where it is below this, in cycles a pixel.
constexpr double kHighestFrequency = 0.4;

// In working pixels: at the start, and added to each enlargement, which has no detail of its own.
constexpr float kFirstNoise = 0.3F;
constexpr float kLaterNoise = 0.06F;

// In all, by the number of scales. A checkpoint resumes only with the total that it was saved with.
constexpr int kUsualSteps[kMostScales] = {200, 240, 340, 540, 740, 940};

// Shapes form at the coarse scales, and the finest only sharpens them. The coarsest, where steps
// are cheapest, takes all that the others leave.
std::vector<int> plan_last_steps(int scales, std::optional<int> steps) {
  const int usual = kUsualSteps[scales - 1];
  std::vector<int> last(scales);
  for (int scale = 0, left = usual; scale < scales; ++scale) {
    last[scale] = static_cast<int>(std::int64_t{left} * steps.value_or(usual) / usual);
    left -= scale == 0 ? 45 : scale == 1 ? 50 : 100;
  }
  return last;
}

Size sample_size(const Compute& compute, const Banks& banks, Size source, int channels,
                 const TextureOptions& options) {
  const Size size = options.size.value_or(source);
  const double vectors = 4.0 * (12 + 2 * kMemory) * size.width * size.height * channels;
  compute.require_memory(TextureLoss::bytes(banks, size.width, size.height, channels) + vectors,
                         {"size", "grey"});
  return size;
}

// The loss is whitened, so it is stiffest in the faint, fine detail, and plain steps would hardly
// move the shapes. M = 1 + 10 B + 15 B⁴ for the blur B, and twice that for the softer chroma.
void favour_shapes(Compute& compute, Size size, std::span<const float> vector,
                   std::span<float> result) {
  const std::size_t count = static_cast<std::size_t>(size.width) * size.height;
  compute.for_each(
      static_cast<int>(vector.size() / count), count, [&](int channel, float* scratch) {
        const std::span smooth(scratch, count);
        const std::span own = result.subspan(channel * count, count);
        std::ranges::copy(vector.subspan(channel * count, count), smooth.begin());
        std::ranges::fill(own, 0.0F);
        for (const auto& [blurs, weight] : {std::pair{0, 1.0F}, {1, 10.0F}, {3, 15.0F}}) {
          for (int i = 0; i < blurs; ++i) blur(smooth, size);
          add_shifted(smooth, size, 0, 0, channel == 0 ? weight : 2 * weight, own);
        }
      });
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
      waves_(fit_waves(model_.spectrum, size_, random_)),
      loss_(compute, model_, size_.width, size_.height),
      last_steps_(plan_last_steps(static_cast<int>(model_.scales.size()), options.steps)) {
  start_scale(std::vector<float>(loss_.layout(loss_.scale()).values()));
  leave_finished_scales();
  begin(last_steps_.front());
}

// The optimizer keeps the long-range order that it is given, but finds little of its own.
void TextureSolver::start_scale(std::vector<float> pixels) {
  const int scale = loss_.scale();
  const bool coarsest = scale + 1 == std::ssize(model_.scales);
  const std::span first = std::span(pixels).first(pixels.size() / model_.channels);
  std::vector<float> noise(pixels.size());
  random_.fill_normal(noise, coarsest ? kFirstNoise : kLaterNoise);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    pixels[i] += (i < first.size() ? 1 : 0.5F) * noise[i];
  }
  const NewBand band{.sample = size_,
                     .size = {loss_.layout(scale).width, loss_.layout(scale).height},
                     .scale = scale,
                     .lowest = coarsest ? 0 : kHighestFrequency / 2,
                     .highest = scale == 0 ? 1 : kHighestFrequency};
  add_waves(waves_, band, first);
  if (coarsest && scale >= model_.spectrum.scale)
    add_spectral_noise(model_.spectrum, band, random_, first);
  start_optimizer(pixels);
}

void TextureSolver::start_optimizer(std::span<const float> pixels) {
  Box box;
  for (int c = 0; c < model_.channels; ++c) {
    box.lower.resize((c + 1) * pixels.size() / model_.channels, model_.least_working[c]);
    box.upper.resize(box.lower.size(), model_.greatest_working[c]);
  }
  const Size size{loss_.layout(loss_.scale()).width, loss_.layout(loss_.scale()).height};
  const auto precondition = [this, size](std::span<const float> vector, std::span<float> result) {
    favour_shapes(compute_, size, vector, result);
  };
  optimizer_ = std::make_unique<Lbfgs>(compute_, pixels, std::move(box),
                                       Lbfgs::Settings{kMemory, 0.02, precondition});
}

void TextureSolver::leave_finished_scales() {
  while (loss_.scale() > 0 && steps() >= last_steps_[loss_.scale()]) {
    loss_.add_finer_scale();
    start_scale(Halving(compute_, loss_.layout(loss_.scale())).enlarge(optimizer_->point()));
  }
}

void TextureSolver::advance() {
  if (!optimizer_->stuck()) optimizer_->step(std::ref(loss_));
  leave_finished_scales();
  if (steps() == most_steps()) stop(StopReason::kFinished);
}

std::vector<float> TextureSolver::full_size_pixels() const {
  std::vector<float> pixels(optimizer_->point().begin(), optimizer_->point().end());
  for (int scale = loss_.scale() - 1; scale >= 0; --scale) {
    pixels = Halving(compute_, loss_.layout(scale)).enlarge(pixels);
  }
  return pixels;
}

Image TextureSolver::image() const {
  return model_.to_image(full_size_pixels(), size_.width, size_.height);
}

double TextureSolver::mismatch() const {
  if (loss_.scale() == 0) return loss_.mismatch(optimizer_->point());
  TextureLoss whole(compute_, model_, size_.width, size_.height);
  while (whole.scale() > 0) whole.add_finer_scale();
  return whole.mismatch(full_size_pixels());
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

// Format 1 held the colours themselves, whitened halfway, so a channel is their projection on its
// axis over its gain. The fingerprint was of other statistics, and cannot be checked.
bool TextureSolver::adopts(State& state) {
  if (state.format > 1) return false;
  int scale = loss_.scale();
  state.serialize("scale", scale, 0, loss_.scale());
  while (loss_.scale() > scale) loss_.add_finer_scale();
  std::vector<float> pixels(loss_.layout(scale).values());
  const std::size_t count = pixels.size() / model_.channels;
  const std::vector<float> colours = state.load_array("point");
  if (colours.size() < count * model_.colours ||
      colours.size() >= count * model_.colours + kMaxLanes) {
    throw Error("the checkpoint is of a run on other input");
  }
  for (int k = 0; k < model_.channels; ++k) {
    const double* axis = &model_.colouring[3 * k];
    const double length = std::hypot(axis[0], axis[1], axis[2]) * model_.gains[k];
    for (int c = 0; c < model_.colours && length > 0; ++c) {
      const auto weight = static_cast<float>(axis[c] / length);
      for (std::size_t i = 0; i < count; ++i)
        pixels[k * count + i] += weight * colours[c * count + i];
    }
  }
  start_optimizer(pixels);
  if (steps() >= most_steps()) stop(StopReason::kFinished);
  return true;
}

void check_texture(const Compute& compute, const Banks& banks, int width, int height, int channels,
                   const TextureOptions& options) {
  check_texture_source(compute, banks, width, height, channels, options.scales);
  sample_size(compute, banks, {width, height}, channels, options);
}

}  // namespace lowdim
