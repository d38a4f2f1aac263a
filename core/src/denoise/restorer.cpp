#include "denoise/restorer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lowdim/error.h"

namespace lowdim {
namespace {

// Many passes on sparse grids gain more than a few on dense ones. Each assumes less error.
std::vector<ShrinkagePass> restoring_passes() {
  using enum ShrinkagePass::Rule;
  std::vector<ShrinkagePass> passes = {
      {.rule = kThreshold, .patch = 4, .stride = 4, .sharpness = 2, .mean_strength = 0}};
  float strength = 1.3F;
  for (const int patch : {6, 5, 7, 4, 6, 5, 7}) {
    strength *= 0.85F;
    passes.push_back({.rule = kWiener,
                      .patch = patch,
                      .stride = std::min(patch, 6),
                      .strength = strength,
                      .mean_strength = 0.3F});
  }
  return passes;
}

// The deviation, in levels, of white noise that does about the harm of a table with this mean step.
float equivalent_noise(double mean_step, bool chroma) {
  return static_cast<float>((chroma ? 5.5 : 4.2) *
                            std::pow(mean_step / 30, mean_step < 30 ? 0.6 : 0.7));
}

// What is left of that noise after a pass.
float estimate_error(bool chroma) { return chroma ? 0.15F : 0.45F; }

// The next pass sees the file's correction with this much more, since it will take some of it back.
constexpr float kOverRelaxation = 0.5F;

ByteView if_jpeg(ByteView bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (!as_text(bytes).starts_with("\xff\xd8\xff")) {
    throw Error("not a JPEG file, which restore needs; denoise cleans other images");
  }
  return bytes;
}

}  // namespace

Restorer::Restorer(Compute& compute, ByteView jpeg, Reading reading)
    : compute_(compute), reading_(std::move(reading)), file_(if_jpeg(jpeg)) {
  PassSequence::require_memory(compute, file_.components(), file_.padded_height(),
                               file_.padded_width());
  PaddedPlanes planes(file_.components(), file_.padded_height(), file_.padded_width());
  for (int i = 0; i < file_.components(); ++i) {
    deviations_.push_back(equivalent_noise(file_.mean_step(i), file_.is_chroma(i)));
    file_.decode(compute, i, deviations_[i], planes);
  }
  const std::vector<ShrinkagePass> passes = restoring_passes();
  const int steps = Shrinkage::count_steps(planes.height(), planes.width());
  restored_ = planes;
  passes_.emplace(compute, std::move(planes), passes);
  begin(static_cast<int>(passes.size()) * steps);
}

void Restorer::advance() {
  if (!passes_->step()) return;
  restored_ = passes_->estimate();
  for (int i = 0; i < file_.components(); ++i) {
    file_.constrain(compute_, i, deviations_[i], estimate_error(file_.is_chroma(i)), restored_);
    std::ranges::transform(
        restored_.plane(i), passes_->estimate().plane(i), passes_->noisy().plane(i).begin(),
        [](float after, float before) { return after + kOverRelaxation * (after - before); });
  }
  if (passes_->done()) stop(StopReason::kFinished);
}

Image Restorer::image() const { return file_.to_image(restored_, deviations_, reading_); }

}  // namespace lowdim
