#include "denoise/restorer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "lowdim/error.h"

namespace lowdim {
namespace {

using enum ShrinkagePass::Rule;

// The constants were fitted to crops of a dozen photographs, at qualities from 10 to 90.

std::vector<ShrinkagePass> half_size_passes() {
  return {{.rule = kThreshold,
           .patch = 3,
           .stride = 3,
           .strength = 3,
           .sharpness = 2,
           .mean_strength = 0},
          {.rule = kWiener, .patch = 5, .stride = 5, .strength = 0.5F, .mean_strength = 0.3F},
          {.rule = kWiener, .patch = 7, .stride = 7, .strength = 0.5F, .mean_strength = 0.3F}};
}

// Many unlike passes on sparse grids gain more than a few on dense ones. Each assumes less error.
// Small patches find their like nearby, so they need fewer members and a smaller search.
std::vector<ShrinkagePass> full_size_passes(bool colour) {
  std::vector<ShrinkagePass> passes = {{.rule = kThreshold,
                                        .patch = 4,
                                        .members = 16,
                                        .stride = 4,
                                        .search = 16,
                                        .strength = 5,
                                        .sharpness = 2,
                                        .mean_strength = 0}};
  float strength = 0.85F;
  // A small patch has many samples in colour, and then needs as many members.
  const std::array members = {32, 16, 32, 32, 16, 32, colour ? 32 : 16, 32, 16, 32};
  for (const int patch : {7, 3, 4, 8, 4, 6, 3, 7, 4, 5}) {
    const int count = members[passes.size() - 1];
    passes.push_back({.rule = kWiener,
                      .patch = patch,
                      .members = count,
                      .stride = patch,
                      .search = count,
                      .strength = strength,
                      .mean_strength = 0.3F});
    strength *= 0.9F;
  }
  return passes;
}

// planes = own · planes + weight · other, in one channel.
void blend(Compute& compute, int channel, float own, PaddedPlanes& planes, float weight,
           const PaddedPlanes& other) {
  compute.for_each(planes.height(), 0, [&](int y, float* /*scratch*/) {
    const std::span values(planes.row(channel, y), planes.width());
    std::ranges::transform(values, std::span(other.row(channel, y), values.size()), values.begin(),
                           [=](float a, float b) { return own * a + weight * b; });
  });
}

ByteView if_jpeg(ByteView bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (!as_text(bytes).starts_with("\xff\xd8\xff")) {
    throw Error("not a JPEG file, which restore needs; denoise cleans other images");
  }
  return bytes;
}

}  // namespace

Restorer::Restorer(Compute& compute, ByteView jpeg, Reading reading)
    : compute_(compute),
      reading_(std::move(reading)),
      file_(if_jpeg(jpeg)),
      at_half_size_(file_.is_chroma(1) && std::min(file_.padded_height(), file_.padded_width()) >=
                                              2 * kSmallestShrinkable) {
  const int height = file_.padded_height();
  const int width = file_.padded_width();
  PassSequence::require_memory(compute, file_.components(), height, width);
  restored_ = file_.decode(compute);
  auto steps =
      std::ssize(full_size_passes(file_.is_chroma(1))) * Shrinkage::count_steps(height, width);
  if (at_half_size_) {
    steps += std::ssize(half_size_passes()) * Shrinkage::count_steps(height / 2, width / 2);
    passes_.emplace(compute, halved(restored_), half_size_passes());
  } else {
    passes_.emplace(compute, restored_, full_size_passes(file_.is_chroma(1)));
  }
  begin(static_cast<int>(steps));
}

void Restorer::advance() {
  if (!passes_->step()) return;
  if (at_half_size_) {
    finish_half_size_pass();
  } else {
    finish_full_size_pass();
  }
}

// Only the chroma changes. The next pass sees the file's correction with more added, since it will
// take some of it back.
void Restorer::finish_half_size_pass() {
  PaddedPlanes& estimate = passes_->estimate();
  for (const int i : {1, 2}) {
    replace_coarse_part(compute_, estimate, i, restored_);
    file_.constrain(compute_, i, {.error = 0.19F, .lost_detail_gain = 1.18F}, restored_);
  }
  if (passes_->done()) {
    at_half_size_ = false;
    passes_.emplace(compute_, restored_, full_size_passes(file_.is_chroma(1)));
    return;
  }
  passes_->noisy() = halved(restored_);
  constexpr float kOverRelaxation = 0.67F;
  for (const int i : {1, 2})
    blend(compute_, i, 1 + kOverRelaxation, passes_->noisy(), -kOverRelaxation, estimate);
}

// This is the alternating direction method of multipliers, over-relaxed and with momentum. For the
// pass's input n and estimate e, and the last restored picture r:
//
//   z  = e + memory (r − n)
//   r' = constrain(z)
//   n' = r' + relaxation (r' − z) + momentum (r' − r)
//
// So what the prior takes away in pass after pass is given back in advance.
void Restorer::finish_full_size_pass() {
  constexpr float kMemory = 0.52F;
  constexpr float kRelaxation = 1.4F;
  constexpr float kMomentum = 0.35F;
  PaddedPlanes& estimate = passes_->estimate();
  PaddedPlanes& input = passes_->noisy();
  file_.keep_in_gamut(compute_, estimate);
  if (passes_->done()) {
    restored_ = std::move(estimate);
    for (int i = 0; i < file_.components(); ++i)
      file_.constrain(compute_, i, {.error = 0.25F}, restored_);
    return stop(StopReason::kFinished);
  }
  for (int i = 0; i < file_.components(); ++i) {
    compute_.for_each(input.height(), 0, [&](int y, float* /*scratch*/) {
      float* n = input.row(i, y);
      float* r = restored_.row(i, y);
      const float* e = estimate.row(i, y);
      for (int x = 0; x < input.width(); ++x) {
        const float z = e[x] + kMemory * (r[x] - n[x]);
        n[x] = -kRelaxation * z - kMomentum * r[x];
        r[x] = z;
      }
    });
    file_.constrain(compute_, i,
                    {.error = file_.is_chroma(i) ? 0.25F : 0.47F, .lost_detail_gain = 1.045F},
                    restored_);
    blend(compute_, i, 1, input, 1 + kRelaxation + kMomentum, restored_);
  }
}

Image Restorer::image() const { return file_.to_image(restored_, reading_); }

}  // namespace lowdim
