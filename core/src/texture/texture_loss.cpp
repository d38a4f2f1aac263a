#include "texture/texture_loss.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "compute/dense.h"

namespace lowdim {
namespace {

// Of the terms. Within a factor of three, none makes a difference to the eye.
constexpr double kResponsesWeight = 0.03;
constexpr double kMeansWeight = 0.03;
constexpr double kStackedWeight = 0.003;
constexpr double kDistributionWeight = 20;
constexpr double kLinesWeight = 3;

constexpr double kLeastVariance = 1e-6;

// Of the first channel's variance. Detail of colour below this is hardly seen, and matching it
// would take the steps that shapes need.
constexpr double kLeastChromaVariance = 0.003;

// The fainter the colour, the less it counts.
double colourfulness(const TextureModel& model) {
  return model.channels == 1 ? 1 : std::max(model.gains[1], 0.2F);
}

// A = √weight · (T + 0.03 diag T)⁻¹, for the distance tr (A (C − T))². Every response counts alike,
// and so do their combinations, short of those that hardly vary. The last responses
// are the chroma's, `filters` to a channel.
SymmetricMatrix metric_for(const SymmetricMatrix& target, double weight, const TextureModel& model,
                           int filters) {
  Eigen::MatrixXd matrix = to_dense(target);
  matrix.diagonal().array() = 1.03 * matrix.diagonal().array() + kLeastVariance;
  matrix.diagonal().tail((model.channels - 1) * filters).array() +=
      kLeastChromaVariance / std::pow(colourfulness(model), 4);
  const auto identity = Eigen::MatrixXd::Identity(matrix.rows(), matrix.cols());
  return to_padded(std::sqrt(weight) * matrix.llt().solve(identity));
}

}  // namespace

// A scale weighs less than its share of the pixels, since a coarse one's statistics are mostly
// chance.
TextureLoss::Scale::Scale(Compute& compute, const TextureModel& model, const MapLayout& layout,
                          int index)
    : target(model.scales[index].moments),
      weight(std::pow(6.0, -index)),
      measurer(compute, model.banks, layout, model.gains),
      distribution(compute, model.scales[index].quantiles, model.channels,
                   weight * kDistributionWeight * colourfulness(model)),
      metric{
          metric_for(target.responses, weight * kResponsesWeight, model, model.banks.first.count),
          {},
          {}},
      slopes(target),
      gradient(index == 0 ? 0 : layout.values()) {
  if (!model.banks.second) return;
  const int filters = model.banks.second->count;
  metric.stacked = metric_for(target.stacked, weight * kStackedWeight, model, filters);
  // A bank keeps energy, so a channel's variance is that of its responses.
  for (int first = 0; first < target.stacked.order(); first += filters) {
    double variance = 100 * kLeastVariance;
    for (int i = first; i < first + filters; ++i) variance += target.stacked.row(i)[i];
    metric.means.push_back(static_cast<float>(weight * kMeansWeight / variance));
  }
}

// Returns the moments' distance, and stores its gradient in `slopes`.
double TextureLoss::Scale::differentiate(Compute& compute, ScaleMoments& moments) {
  double loss = whitened_distance(compute, moments.responses, target.responses, metric.responses,
                                  slopes.responses);
  if (moments.means.empty()) return loss;
  for (std::size_t i = 0; i < moments.means.size(); ++i) {
    const float excess = moments.means[i] - target.means[i];
    loss += metric.means[i] * excess * excess;
    slopes.means[i] = 2 * metric.means[i] * excess;
  }
  return loss + whitened_distance(compute, moments.stacked, target.stacked, metric.stacked,
                                  slopes.stacked);
}

TextureLoss::TextureLoss(Compute& compute, const TextureModel& model, int width, int height)
    : compute_(compute),
      model_(model),
      layouts_{{width, height, model.channels, {}, MapLayout::Edges::kPeriodic}} {
  while (layouts_.size() < model.scales.size()) layouts_.push_back(halved(layouts_.back()));
  add_finer_scale();
}

double TextureLoss::bytes(const Banks& banks, int width, int height, int channels) {
  return 4 * ScaleOperator::bytes(banks, {width, height, channels, {}}) / 3;
}

void TextureLoss::add_finer_scale() {
  const int index = scale() - 1;
  scales_.emplace_front(compute_, model_, layouts_[index], index);
}

double TextureLoss::mismatch(std::span<const float> pixels) {
  double distance = 0;
  double size = 0;
  for (Scale& each : scales_) {
    ScaleMoments& moments = each.measurer.measure(pixels, each.target.means);
    distance += each.differentiate(compute_, moments);
    pixels = each.measurer.half();
    // The size of the source's statistics is their distance from those of a flat picture.
    ScaleMoments flat{SymmetricMatrix(moments.responses.order()),
                      std::vector<float>(moments.means.size()),
                      SymmetricMatrix(moments.stacked.order())};
    size += each.differentiate(compute_, flat);
  }
  return std::sqrt(distance / size);
}

double TextureLoss::operator()(std::span<const float> pixels, std::span<float> gradient) {
  double loss = 0;
  std::span seen = pixels;
  for (Scale& each : scales_) {
    loss += each.differentiate(compute_, each.measurer.measure(seen, each.target.means));
    seen = each.measurer.half();
  }
  std::span<float> coarser;
  for (std::size_t i = scales_.size(); i-- > 0;) {
    const std::span<float> own = i == 0 ? gradient : scales_[i].gradient;
    scales_[i].measurer.pixel_gradient(scales_[i].slopes, coarser, own);
    const std::span own_pixels = i == 0 ? pixels : scales_[i - 1].measurer.half();
    const std::size_t index = scale() + i;
    loss += scales_[i].distribution.add_gradient(own_pixels, own);
    loss += add_line_gradient(model_.scales[index].lines, scales_[i].weight * kLinesWeight,
                              own_pixels, {layouts_[index].width, layouts_[index].height}, own);
    coarser = own;
  }
  return loss;
}

}  // namespace lowdim
