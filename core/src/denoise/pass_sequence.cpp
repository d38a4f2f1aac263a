#include "denoise/pass_sequence.h"

#include <utility>

namespace lowdim {

PassSequence::PassSequence(Compute& compute, PaddedPlanes noisy, std::vector<ShrinkagePass> passes,
                           const BrightnessCurve& variance, const PaddedPlanes* luma)
    : compute_(compute),
      noisy_(std::move(noisy)),
      passes_(std::move(passes)),
      variance_(variance),
      luma_(luma) {}

void PassSequence::require_memory(const Compute& compute, int channels, int height, int width) {
  compute.require_memory(4.0 * (5 * channels + 1) * height * (width + 5 * kMaxLanes),
                         {"crop", "grey"});
}

bool PassSequence::step() {
  if (!shrinkage_) {
    const ShrinkagePass& pass = passes_[finished_];
    // Each pass has its grid between the earlier ones'.
    const int shift = finished_ * pass.stride / 2 + finished_ / 2;
    const bool wiener = pass.rule == ShrinkagePass::Rule::kWiener;
    shrinkage_.emplace(compute_, pass, shift,
                       Shrinkage::Inputs{.noisy = wiener ? noisy_ : estimate(),
                                         .guide = estimate(),
                                         .luma = luma_ ? *luma_ : estimate(),
                                         .variance = variance_});
  }
  shrinkage_->step();
  if (!shrinkage_->done()) return false;
  estimate_ = shrinkage_->finish();
  shrinkage_.reset();
  ++finished_;
  return true;
}

}  // namespace lowdim
