#include "denoise/restorer.h"

#include <cmath>
#include <utility>

#include "lowdim/error.h"

namespace lowdim {
namespace {

// Many passes on sparse grids gain more than a few on dense ones. Each assumes less error.
std::vector<ShrinkagePass> restoring_passes() {
  std::vector<ShrinkagePass> passes;
  for (float strength = 1; passes.size() < 8; strength *= 0.85F) {
    passes.push_back({.rule = ShrinkagePass::Rule::kThreshold,
                      .patch = 5,
                      .stride = 5,
                      .strength = strength,
                      .sharpness = 4});
  }
  return passes;
}

// The deviation, in levels, of white noise that does about the harm of a table with this mean step.
float equivalent_noise(double mean_step) {
  return static_cast<float>(4.2 * std::pow(mean_step / 30, 0.6));
}

// What is left of that noise after a pass.
constexpr float kEstimateError = 0.45F;

ByteView if_jpeg(ByteView bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (!as_text(bytes).starts_with("\xff\xd8\xff")) {
    throw Error("not a JPEG file, which restore needs; denoise cleans other images");
  }
  return bytes;
}

}  // namespace

Restorer::Restorer(Compute& compute, ByteView jpeg, Reading reading)
    : ShrinkageSolver(compute), reading_(std::move(reading)), file_(if_jpeg(jpeg)) {
  require_memory(file_.components(), file_.padded_height(), file_.padded_width());
  PaddedPlanes planes(file_.components(), file_.padded_height(), file_.padded_width());
  for (int i = 0; i < file_.components(); ++i) {
    deviations_.push_back(equivalent_noise(file_.mean_step(i)));
    file_.decode(compute, i, deviations_[i], planes);
  }
  begin(std::move(planes), restoring_passes());
}

void Restorer::correct(PaddedPlanes& estimate) {
  for (int i = 0; i < file_.components(); ++i) {
    file_.constrain(compute_, i, deviations_[i], kEstimateError, estimate);
  }
}

Image Restorer::image() const { return file_.to_image(estimate(), deviations_, reading_); }

}  // namespace lowdim
