#pragma once

#include <deque>

#include "texture/pixel_distribution.h"
#include "texture/texture_model.h"

namespace lowdim {

// How far periodic working pixels are from a texture's statistics. It grows from the coarsest scale
// to the finest, and takes the pixels of the finest that it has so far.
class TextureLoss {
 public:
  // Of the finest scale. The model must outlive the loss.
  TextureLoss(Compute& compute, const TextureModel& model, int width, int height);

  static double bytes(const Banks& banks, int width, int height, int channels);

  // The finest so far, which at first is the coarsest.
  int scale() const { return static_cast<int>(layouts_.size() - scales_.size()); }
  void add_finer_scale();

  const MapLayout& layout(int scale) const { return layouts_[scale]; }

  double operator()(std::span<const float> pixels, std::span<float> gradient);

  // The whitened distance between the moments and the source's, over the size of the source's.
  double mismatch(std::span<const float> pixels);

 private:
  struct Scale {
    Scale(Compute& compute, const TextureModel& model, const MapLayout& layout, int index);
    double differentiate(Compute& compute, ScaleMoments& moments);

    const ScaleMoments& target;
    double weight;
    ScaleOperator measurer;
    DistributionLoss distribution;
    ScaleMoments metric;
    ScaleMoments slopes;
    std::vector<float> gradient;
  };

  Compute& compute_;
  const TextureModel& model_;
  std::vector<MapLayout> layouts_;
  std::deque<Scale> scales_;  // finest first
};

}  // namespace lowdim
