#pragma once

#include <memory>
#include <optional>

#include "lowdim/compute/random.h"
#include "lowdim/jobs/resumable_job.h"
#include "lowdim/jobs/synthesis_plan.h"
#include "lowdim/jobs/synthesis_start.h"
#include "lowdim/optimize/optimizer.h"
#include "lowdim/optimize/plateau.h"

namespace lowdim {

// Finds an image that has a given map (paper, section 4.1). It sees nothing but the map.
//
// It works on a map of scale one and a bank of energy one, for which its constants are chosen.
class Synthesis : public ResumableJob {
 public:
  Synthesis(Compute& compute, const CovarianceMap& map, const Options& options,
            SynthesisStart start = {});
  Synthesis(Compute& compute, const CovarianceMap& map, const Options& options,
            SynthesisStart start, SynthesisPlan plan);

  // So far, at the source's scale and depth but not rounded to it.
  Image image() const;

  // Of image(). It costs half a step, and changes nothing in the run.
  double mismatch();

 private:
  void advance() override;
  Json identity() const override;
  void exchange(State& state) override;
  double loss(std::span<const float> pixels, std::span<float> gradient);
  const SynthesisStage& stage() const { return plan_.stages[stage_]; }
  bool in_last_stage() const { return stage_ + 1 == std::ssize(plan_.stages); }
  void start_stage(std::vector<float> pixels);
  std::vector<float> first_pixels(const CovarianceMap& map);
  Box bounds(std::size_t size) const;
  float to_working(double value) const {
    return static_cast<float>((value + source_.offset) / unit_);
  }

  Compute& compute_;
  Options options_;
  SynthesisStart start_;
  SynthesisPlan plan_;
  MapSource source_;
  MapLayout layout_;
  double unit_;  // the pixel value that becomes one
  FilterBank bank_;
  MatrixField target_;
  MapMismatch mismatch_;
  MapOperator map_operator_;
  MatrixField actual_;
  MatrixField map_gradient_;
  Random random_;

  int stage_ = 0;
  int stage_start_ = 0;  // in steps()
  int summands_ = 1;
  std::optional<MapOperator> lifted_operator_;
  MatrixField metric_;
  double metric_floor_ = 0;
  std::unique_ptr<Optimizer> optimizer_;
  Plateau plateau_{1};
};

// Refuses a synthesis that would not fit, before its image is read or its map measured.
void require_synthesis_memory(const Compute& compute, const FilterBank& bank,
                              const MapLayout& layout, const Options& options);

// What is reported of a finished image: map_mismatch, measurements, mean, rms_contrast and, if
// there is an original, relative_error.
Json describe_synthesis(Compute& compute, const Image& image, const CovarianceMap& map,
                        const Image* original);

}  // namespace lowdim
