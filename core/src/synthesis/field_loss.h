#pragma once

#include <optional>

#include "compute/matrix_field.h"
#include "compute/stencil.h"
#include "lowdim/image.h"

namespace lowdim {

// How the residual R = C − T between a field of matrices and its target is measured. Except for the
// paper's, each metric weighs it into Z, and the distance is ½ ⟨Z, K Z⟩ over all cells and entries.
struct Distance {
  enum class Metric {
    kAbsolute,   // the paper's Σ |R|
    kWhitened,   // Z = W R W, with W = (T + floor · I)^(−whitening/2)
    kEntrywise,  // each entry over the size of its own gradient, so that all converge alike
  };

  Metric metric = Metric::kWhitened;
  double whitening = 1;  // with one and the usual floor, Z is what the map mismatch measures
  double floor = 1e-4;   // variances below it are not told apart

  // Entrywise, the share of the luminance's power that the window lets into the other bands.
  double leak = 0;

  // Neighbouring windows say nearly the same, so a residual that alternates between them is hardly
  // felt. K = [−overlap, 1 + 2·overlap, −overlap] along both axes of the grid makes up for that.
  double overlap = 0;

  // MapLoss adds this much, for each window, of the squared distance of the mean from the source's.
  double mean_weight = 0;
};

// The distance of one field from its target, which has a scale of one and must outlive it.
class FieldLoss {
 public:
  // Floors are for a contrast of one, and follow its square.
  FieldLoss(Compute& compute, const MatrixField& target, double contrast);

  // Fields that it allocates, at most.
  static constexpr int kFields = 4;

  void set_distance(const Distance& distance);

  // The caller stores C here before each of the calls below.
  MatrixField& actual();

  // Replaces actual() by the gradient. If `watch`, last_mismatch() becomes that of this C.
  double evaluate(bool watch);
  double last_mismatch() const { return last_mismatch_; }

  // Whether watching costs nothing.
  bool whitens_fully() const;

  // The map mismatch if the contrast is one, and otherwise more.
  double mismatch();
  Image mismatch_by_window();

 private:
  const MatrixField& whitener();
  double root_mean(double sum_of_squares) const;

  Compute& compute_;
  const MatrixField& target_;
  double contrast_;
  Distance distance_;
  std::optional<Stencil> overlap_;
  double last_mismatch_ = 0;

  // These are empty until they are needed.
  MatrixField actual_;
  MatrixField weighed_;   // Z
  MatrixField weights_;   // of the distance
  MatrixField whitener_;  // of the mismatch
};

}  // namespace lowdim
