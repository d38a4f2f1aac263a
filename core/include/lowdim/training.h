#pragma once

#include "lowdim/bank.h"
#include "lowdim/image.h"
#include "lowdim/job.h"
#include "lowdim/machine.h"

namespace lowdim {

class BankLearner;

struct TrainingOptions {
  ReadOptions reading{};
  std::optional<BankSource> bank{};
  std::optional<int> layers{};
  int filters = 4;
  int kernel = 20;
  std::optional<double> reconstruction_weight{};
  std::optional<double> diversity_weight{};
  double local_weight = 1;
  bool gradient_scaling = true;
  bool log_intensity = false;
  bool matched_noise = false;
  Method method = Method::kAuto;
  std::optional<int> steps{};
  int seed = 0;

  Fields fields();
};

struct TrainingReport : JobReport {
  double objective = 0;
  double local_dimensionality = 0;
  double reconstruction = 0;
  double diversity = 0;
  double reconstruction_error = 0;
  double local_weight = 0;
  double reconstruction_weight = 0;
  double diversity_weight = 0;
  int redundant_filters = 0;
  int images = 0;
  int skipped = 0;

  Fields fields();
};

struct TrainingResult {
  FilterBank bank;  // from low frequencies to high
  TrainingReport report;
};

// The images to learn from, taken one at a time, so that any number of them fits in memory.
class TrainingImages {
 public:
  explicit TrainingImages(TrainingOptions options = {}, const Machine& machine = {});

  // An image that is refused leaves the rest as they were.
  void add(ImageSource image);

  // Counts one that could not be used, and gives the reason as a notice.
  void skip(std::string_view reason);

  int count() const;

  struct State;

 private:
  friend class Training;
  std::shared_ptr<State> state_;
};

// Learns a bank from noise (paper, section 3).
class Training : public Job {
 public:
  // It uses the images up.
  explicit Training(const TrainingImages& images);

  explicit Training(std::vector<ImageSource> images, TrainingOptions options = {},
                    const Machine& machine = {});

  // So far. Filters keep their places from step to step.
  FilterBank bank() const;

  TrainingResult result() const;

  BankLearner& learner() const;
};

TrainingResult train(std::vector<ImageSource> images, TrainingOptions options = {},
                     const Machine& machine = {});

}  // namespace lowdim
