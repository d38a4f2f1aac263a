#pragma once

#include <memory>

#include "compute/random.h"
#include "jobs/options.h"
#include "jobs/resumable_job.h"
#include "optimize/optimizer.h"
#include "texture/texture_loss.h"

namespace lowdim {

// Grows a new, periodic sample of a texture out of noise, from the coarsest scale to the finest.
// It sees nothing but the statistics.
class TextureSynthesis : public ResumableJob {
 public:
  TextureSynthesis(Compute& compute, TextureModel model, const Options& options);

  // So far, at the full size, and at the source's scale and depth but not rounded to it.
  Image image() const;

  // With scales, measurements, and the mean and rms_contrast of the image as it is written.
  Json full_report(const Image& written) const;

 private:
  void advance() override;
  Json identity() const override;
  void serialize(State& state) override;

  void start_scale(std::vector<float> pixels, float noise);
  void start_optimizer(std::span<const float> pixels);
  void leave_finished_scales();

  Compute& compute_;
  Size size_;
  TextureModel model_;
  int seed_;
  Random random_;
  TextureLoss loss_;
  std::vector<int> last_steps_;  // of each scale
  std::unique_ptr<Optimizer> optimizer_;
};

// Of one source, or between it and another by the options' `mix`.
TextureModel analyze_texture(Compute& compute, Image image, std::optional<Image> other,
                             const Banks& banks, const Options& options);

// Refuses a source or a size that will not do, before the source is read.
void check_texture(const Compute& compute, const Banks& banks, int width, int height, int channels,
                   const Options& options);

}  // namespace lowdim
