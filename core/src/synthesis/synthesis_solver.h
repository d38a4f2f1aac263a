#pragma once

#include <memory>

#include "compute/random.h"
#include "optimize/lbfgs.h"
#include "optimize/plateau.h"
#include "optimize/solver.h"
#include "synthesis/map_loss.h"
#include "synthesis/synthesis_part.h"
#include "synthesis/synthesis_plan.h"
#include "synthesis/synthesis_start.h"

namespace lowdim {

// Finds an image that has a given map (paper, section 4.1). It sees nothing but the map.
//
// It goes through the stages of a plan. Each is an optimizer on the whole picture, or another
// solver on a part of it.
class SynthesisSolver : public Solver {
 public:
  SynthesisSolver(Compute& compute, const CovarianceMap& map, const SynthesisOptions& options,
                  SynthesisStart start = {});
  SynthesisSolver(Compute& compute, const CovarianceMap& map, const SynthesisOptions& options,
                  SynthesisStart start, SynthesisPlan plan);

  // So far, at the source's scale and depth but not rounded to it.
  Image image() const;

  // Of image(). It costs half a step, and changes nothing in the run.
  double mismatch() { return loss_.map_mismatch(picture()); }

  // Of any image like image().
  double mismatch_of(Image image);

  // The greatest mismatch that counts as matched, or zero. A run aims lower while it is quick.
  double tolerance() const;

 private:
  void advance() override;
  Json identity() const override;
  void serialize(State& state) override;
  bool adopts(State& state) override;

  const SynthesisStage& stage() const { return plan_.stages[stage_]; }
  bool in_last_stage() const { return stage_ + 1 == std::ssize(plan_.stages); }
  bool by_the_paper() const { return options_.method == Method::kPaper; }
  const MapSource& working() const { return loss_.target().source; }
  float to_working(double value) const {
    return static_cast<float>((value + source_.offset) / loss_.unit());
  }

  std::vector<float> picture() const;
  std::vector<float> first_picture();
  std::vector<float> usual_start();
  void restore_held(std::span<float> picture) const;
  void enter_stage(std::vector<float> picture);
  void leave_stage();
  bool start_part(std::vector<float>& picture);
  void start_optimizer(std::span<const float> variables);
  Box bounds(std::size_t size) const;
  void step_optimizer();

  Compute& compute_;
  SynthesisOptions options_;
  SynthesisStart start_;
  SynthesisPlan plan_;
  MapSource source_;
  MapLayout layout_;
  MapLoss loss_;
  Random random_;

  int stage_ = 0;
  int stage_start_ = 0;  // in steps()
  std::unique_ptr<Optimizer> optimizer_;
  Lbfgs::Preconditioner descent_scaling_;  // of the paper's gradient, under foveated windows
  Plateau plateau_{1};

  // In a stage on a part, these stand in the optimizer's place.
  std::vector<float> picture_before_part_;
  std::unique_ptr<SynthesisSolver> part_;
  decltype(SynthesisPart::merge) merge_part_;
};

// Refuses a synthesis that would not fit, before its image is read or its map measured.
void require_synthesis_memory(const Compute& compute, const Banks& banks, const MapLayout& layout,
                              const SynthesisOptions& options);

}  // namespace lowdim
