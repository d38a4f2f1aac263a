#pragma once

#include <memory>
#include <optional>

#include "learning/ensemble.h"
#include "learning/gradient_scaling.h"
#include "learning/local_term.h"
#include "learning/spectral_terms.h"
#include "learning/training_set.h"
#include "lowdim/training.h"
#include "optimize/optimizer.h"
#include "optimize/plateau.h"
#include "optimize/solver.h"

namespace lowdim {

// Learns a bank from noise (paper, section 3), in rounds with the weights tuned between them.
// `auto` leaves the costly local term out of the first round, which brings the bank most of the
// way.
class BankLearner : public Solver {
 public:
  // With a `first_layer` it learns on that bank's maps.
  BankLearner(Compute& compute, std::vector<Image> images, const TrainingOptions& options,
              const std::optional<FilterBank>& first_layer = {});

  // For more images than fit in memory. The set is made with the options' kernel and log_intensity.
  BankLearner(Compute& compute, TrainingSet images, const TrainingOptions& options,
              const std::optional<FilterBank>& first_layer = {});

  // So far. Filters keep their places from step to step.
  FilterBank bank();
  const ObjectiveWeights& weights() const { return weights_; }

  // Of bank(), as learning sees them. It costs a step, and changes nothing in the run.
  ObjectiveTerms estimated_terms();

  // bank(), with one filter alone passing a constant, and from low frequencies to high.
  FilterBank sorted_bank();

  // Of bank(), over every pixel of the images.
  ObjectiveTerms exact_terms();

 private:
  void advance() override;
  Json identity() const override;
  void serialize(State& state) override;
  double objective(std::span<const float> variables, std::span<float> gradient);
  void set_taps(std::span<const float> variables);
  void randomize_filter(int index, double filter_energy);
  void revive_filter(int index);
  void draw_crops();
  void start_round();
  bool retune();

  Compute& compute_;
  TrainingOptions options_;
  Ensemble ensemble_;
  Random random_;
  ObjectiveWeights weights_;
  FilterBank start_;  // of this round: taps = start + S · variables
  FilterBank trial_;
  std::vector<float> power_;
  SpectralTerms spectral_terms_;
  std::optional<GradientScaling> scaling_;
  int crop_width_;
  int crop_height_;
  std::vector<float> crops_;
  LocalTerm local_term_;

  bool warming_up_;
  int round_start_ = 0;  // in steps()
  std::unique_ptr<Optimizer> optimizer_;
  Plateau plateau_{1};
};

}  // namespace lowdim
