#pragma once

#include <memory>

#include "compute/random.h"
#include "lowdim/texture.h"
#include "optimize/optimizer.h"
#include "optimize/solver.h"
#include "texture/texture_loss.h"

namespace lowdim {

// Grows a new, periodic sample of a texture out of noise, from the coarsest scale to the finest.
// It sees nothing but the statistics.
class TextureSolver : public Solver {
 public:
  TextureSolver(Compute& compute, TextureModel model, const TextureOptions& options);

  // So far, at the full size, and at the source's scale and depth but not rounded to it.
  Image image() const;

  // Of that image, over all scales.
  double mismatch() const;

  Size size() const { return size_; }
  const TextureModel& model() const { return model_; }

 private:
  void advance() override;
  Json identity() const override;
  void serialize(State& state) override;
  bool adopts(State& state) override;

  std::vector<float> full_size_pixels() const;
  void start_scale(std::vector<float> pixels);
  void start_optimizer(std::span<const float> pixels);
  void leave_finished_scales();

  Compute& compute_;
  Size size_;
  TextureModel model_;
  int seed_;
  Random random_;
  std::vector<TextureSpectrum::Wave> waves_;
  mutable TextureLoss loss_;     // holds only work between calls
  std::vector<int> last_steps_;  // of each scale
  std::unique_ptr<Optimizer> optimizer_;
};

// Refuses a source or a size that will not do, before the source is read.
void check_texture(const Compute& compute, const Banks& banks, int width, int height, int channels,
                   const TextureOptions& options);

}  // namespace lowdim
