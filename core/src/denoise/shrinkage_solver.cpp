#include "denoise/shrinkage_solver.h"

#include <utility>

namespace lowdim {
void ShrinkageSolver::require_memory(int channels, int height, int width) const {
  compute_.require_memory(4.0 * (5 * channels + 1) * height * (width + 5 * kMaxLanes),
                          {"crop", "grey"});
}

void ShrinkageSolver::begin(PaddedPlanes noisy, std::vector<ShrinkagePass> passes) {
  noisy_ = std::move(noisy);
  passes_ = std::move(passes);
  if (passes_.empty()) stop(StopReason::kFinished);
  Solver::begin(static_cast<int>(passes_.size()) *
                Shrinkage::count_steps(noisy_.height(), noisy_.width()));
}

void ShrinkageSolver::advance() {
  if (!shrinkage_) {
    const ShrinkagePass& pass = passes_[finished_passes_];
    // Each pass has its grid between the earlier ones'.
    const int shift = finished_passes_ * pass.stride / 2 + finished_passes_ / 2;
    const bool wiener = pass.rule == ShrinkagePass::Rule::kWiener;
    shrinkage_.emplace(compute_, pass, shift, wiener ? noisy_ : estimate(), estimate());
  }
  shrinkage_->step();
  if (!shrinkage_->done()) return;
  estimate_ = shrinkage_->finish();
  shrinkage_.reset();
  correct(estimate_);
  if (++finished_passes_ == std::ssize(passes_)) stop(StopReason::kFinished);
}

}  // namespace lowdim
