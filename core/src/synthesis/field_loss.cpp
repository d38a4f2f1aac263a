#include "synthesis/field_loss.h"

#include <algorithm>
#include <cmath>

#include "compute/field_distance.h"
#include "model/covariance_map.h"

namespace lowdim {
namespace {

using Metric = Distance::Metric;

// The gradient of C_ij is y_j in band i and y_i in band j, so its squared norm goes with
// T_ii + T_jj. But the low-pass variance is mostly luminance, which another band's filter removes,
// all but the leak. What is left of it is taken to be as much as the other bands have together.
MatrixField entry_weights(Compute& compute, const MatrixField& target, float floor, float leak) {
  const MatrixField::Shape& shape = target.shape();
  MatrixField weights(shape);
  const auto variance = [&](int i, int cell) {
    return std::max(target.plane(shape.entry(i, i))[cell], 0.0F);
  };
  sum_over_cells(compute, shape, 256, shape.order, [&](int first, int end, float* detail) {
    for (int cell = first; cell < end; ++cell) {
      float trace = 0;
      for (int i = 0; i < shape.order; ++i) trace += variance(i, cell);
      for (int i = 0; i < shape.order; ++i) {
        const float own = variance(i, cell);
        detail[i] = std::min(own, trace - own + leak * own) + floor;
        weights.plane(shape.entry(i, i))[cell] = 1 / std::sqrt(own + floor);
        for (int j = 0; j < i && !shape.diagonal; ++j) {
          weights.plane(shape.entry(j, i))[cell] = 2 / std::sqrt(detail[i] + detail[j]);
        }
      }
    }
    return 0.0;
  });
  return weights;
}

bool empty(const MatrixField& field) { return field.shape().cells() == 0; }

}  // namespace

FieldLoss::FieldLoss(Compute& compute, const MatrixField& target, double contrast)
    : compute_(compute), target_(target), contrast_(contrast) {}

void FieldLoss::set_distance(const Distance& distance) {
  distance_ = distance;
  weights_ = {};
  const double floor = distance.floor * contrast_ * contrast_;
  if (distance.metric == Metric::kEntrywise) {
    weights_ = entry_weights(compute_, target_, static_cast<float>(floor),
                             static_cast<float>(distance.leak));
  } else if (distance.metric == Metric::kWhitened && !whitens_fully()) {
    weights_ = matrix_power(compute_, target_, -distance.whitening / 2, floor);
  }
  const MatrixField::Shape& shape = target_.shape();
  overlap_.emplace(
      compute_, Stencil::Grids{shape.rows, shape.columns, target_.pitch(), multiplicities(shape)},
      -distance.overlap);
}

bool FieldLoss::whitens_fully() const {
  return distance_.metric == Metric::kWhitened && distance_.whitening == 1 &&
         distance_.floor == Distance().floor;
}

MatrixField& FieldLoss::actual() {
  if (empty(actual_)) {
    actual_ = MatrixField(target_.shape());
    weighed_ = MatrixField(target_.shape());
  }
  return actual_;
}

const MatrixField& FieldLoss::whitener() {
  if (empty(whitener_)) {
    whitener_ = matrix_power(compute_, target_, -0.5, Distance().floor * contrast_ * contrast_);
  }
  return whitener_;
}

// Weighing is its own adjoint, so the gradient is K Z, weighed again.
double FieldLoss::evaluate(bool watch) {
  if (watch || whitens_fully()) last_mismatch_ = mismatch();
  if (distance_.metric == Metric::kAbsolute) {
    return absolute_distance(compute_, actual_, target_, actual_);
  }
  const auto weigh = [&](const MatrixField* less, MatrixField& result) {
    if (distance_.metric == Metric::kEntrywise) {
      weigh_entries(compute_, actual_, less, weights_, result);
    } else {
      whiten(compute_, actual_, less, whitens_fully() ? whitener() : weights_, result);
    }
  };
  if (!whitens_fully()) weigh(&target_, weighed_);
  const double value = overlap_->apply(weighed_.plane(0), actual_.plane(0)) / 2;
  weigh(nullptr, actual_);
  return value;
}

double FieldLoss::root_mean(double sum_of_squares) const {
  return std::sqrt(sum_of_squares / target_.shape().cells()) / target_.shape().order;
}

double FieldLoss::mismatch() {
  return root_mean(whiten(compute_, actual_, &target_, whitener(), weighed_));
}

Image FieldLoss::mismatch_by_window() {
  mismatch();
  return rms_by_window(weighed_);
}

}  // namespace lowdim
