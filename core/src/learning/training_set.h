#pragma once

#include <cstdint>
#include <vector>

#include "compute/random.h"
#include "lowdim/image.h"

namespace lowdim {

// Takes images one at a time, and keeps their luma in bounded memory. Up to 20 megapixels in all
// are kept whole. Past that it keeps a random piece of each image, and once the pieces are down to
// about 128 × 128, only pieces of every second, fourth, … image.
class TrainingSet {
 public:
  static constexpr std::size_t kUsualBudget = 20'000'000;

  TrainingSet(int kernel, bool log_intensity, std::size_t most_pixels = kUsualBudget);

  // Linear images are brought to one exposure. An image that is refused leaves the set as it was.
  void add(Image image);

  int added() const { return added_; }
  bool sampled() const { return sampled_; }  // whether any pixel was left out
  std::vector<Image> release() && { return std::move(images_); }

 private:
  void cut(Image& image);
  void fit_budget();

  int kernel_;
  bool log_intensity_;
  std::size_t most_pixels_;
  std::size_t piece_pixels_;
  int spacing_ = 1;  // between the images that are kept
  int added_ = 0;
  bool sampled_ = false;
  Random random_{0};
  std::vector<Image> images_;
};

}  // namespace lowdim
