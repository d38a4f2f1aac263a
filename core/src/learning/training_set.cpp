#include "learning/training_set.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "image/transform.h"
#include "learning/ensemble.h"
#include "lowdim/error.h"
#include "model/covariance_map.h"

namespace lowdim {
namespace {

int least_piece_side(int kernel) { return 4 * kernel + 48; }

void even_out(Image& image, bool logarithmic) {
  if (!image.linear && !logarithmic) return;
  const ImageStatistics range = statistics(image);
  if (logarithmic && range.least < 0) {
    throw Error("needs values of zero or more, and the image has {:g}", range.least)
        .with_option("log_intensity");
  }
  if (range.greatest <= 0) return;
  const auto mean = static_cast<float>(range.mean);
  for (float& value : image.values) {
    value = logarithmic ? log_intensity(value, mean) : value / range.greatest;
  }
}

}  // namespace

TrainingSet::TrainingSet(int kernel, bool log_intensity, std::size_t most_pixels)
    : kernel_(kernel),
      log_intensity_(log_intensity),
      most_pixels_(most_pixels),
      piece_pixels_(most_pixels) {}

void TrainingSet::add(Image image) {
  check_training_image(image, kernel_);
  image = to_grey(std::move(image));
  even_out(image, log_intensity_);
  if (added_++ % spacing_ != 0) return;
  cut(image);
  images_.push_back(std::move(image));
  fit_budget();
}

// To a piece as nearly square as the image allows.
void TrainingSet::cut(Image& image) {
  if (image.pixels() <= piece_pixels_) return;
  const auto fitting = [&](int length, std::size_t other) {
    return static_cast<int>(std::min<std::size_t>(length, piece_pixels_ / other));
  };
  const int width =
      fitting(image.width, std::min(image.height, static_cast<int>(std::sqrt(piece_pixels_))));
  const int height = fitting(image.height, width);
  image = crop(image, {random_.below(image.width - width + 1),
                       random_.below(image.height - height + 1), width, height});
  sampled_ = true;
}

void TrainingSet::fit_budget() {
  const std::size_t side = least_piece_side(kernel_);
  const auto kept_pixels = [&] {
    return std::transform_reduce(images_.begin(), images_.end(), std::size_t{0}, std::plus(),
                                 [](const Image& image) { return image.pixels(); });
  };
  while (images_.size() > 1 && kept_pixels() > most_pixels_) {
    if (piece_pixels_ > side * side) {
      piece_pixels_ = std::max(piece_pixels_ * 2 / 3, side * side);
      for (Image& image : images_) cut(image);
    } else {
      for (std::size_t i = 2; i < images_.size(); i += 2) images_[i / 2] = std::move(images_[i]);
      images_.resize((images_.size() + 1) / 2);
      spacing_ *= 2;
      sampled_ = true;
    }
  }
}

}  // namespace lowdim
