#include "learning/bank_learner.h"

#include <doctest/doctest.h>

#include "learning/weight_tuning.h"
#include "lowdim/error.h"
#include "model/filter_bank.h"
#include "samples.h"

namespace lowdim::test {
namespace {

std::vector<Image> images() { return {leaves(150, 130), leaves(120, 160, 3, 2)}; }

std::vector<float> learn(const TrainingOptions& options, int threads) {
  Compute compute(threads);
  BankLearner training(compute, images(), options);
  training.run();
  return training.bank().taps;
}

}  // namespace

TEST_CASE("training ends by itself with one low-pass filter and a bank that reconstructs") {
  Compute compute(2);
  BankLearner training(compute, images(), {});
  training.run();
  CHECK(training.stop_reason() == StopReason::kNoLongerImproving);
  CHECK(training.exact_terms().reconstruction_error() < 0.02);
  const FilterBank bank = training.sorted_bank();
  CHECK(redundant_filters(compute, bank).empty());
  for (int i = 0; i < bank.count; ++i) {
    const double sum = std::reduce(bank.filter(i).begin(), bank.filter(i).end(), 0.0);
    CHECK(std::abs(sum - (i == 0 ? 1 : 0)) < 0.1);
  }
}

TEST_CASE("the paper's descent goes further with its gradient scaling than without") {
  Compute compute(2);
  TrainingOptions options;
  options.method = Method::kPaper;
  options.steps = 300;
  std::vector<double> objectives;
  for (const bool scaled : {false, true}) {
    options.gradient_scaling = scaled;
    BankLearner training(compute, images(), options);
    if (!scaled) objectives.push_back(training.estimated_terms().weighted({}));
    training.run();
    objectives.push_back(training.estimated_terms().weighted({}));
  }
  CHECK(objectives[1] < objectives[0]);
  CHECK(objectives[2] < objectives[1] - 0.5);
}

TEST_CASE("training gives the same bits on any number of threads, and after a checkpoint") {
  for (const Method method : {Method::kAuto, Method::kLbfgs, Method::kPaper}) {
    TrainingOptions options;
    options.method = method;
    options.steps = 60;
    const std::vector<float> expected = learn(options, 1);
    CHECK(learn(options, 5) == expected);
    for (const int pause : {0, 11, 47}) {
      Compute compute(2);
      BankLearner first(compute, images(), options);
      while (first.steps() < pause) first.step();
      first.estimated_terms();
      BankLearner second(compute, images(), options);
      second.resume(first.checkpoint());
      second.run();
      CHECK(second.steps() == 60);
      CHECK(second.bank().taps == expected);
    }
  }
}

TEST_CASE("weights are raised by the paper's rule, unless they were given") {
  const ObjectiveWeights usual;
  CHECK(tune(usual, {true, true}, 0.01, false) == usual);
  CHECK(tune(usual, {true, true}, 0.03, false).reconstruction > usual.reconstruction);
  CHECK(tune(usual, {true, true}, 0.03, false).diversity == usual.diversity);
  CHECK(tune(usual, {true, true}, 0.01, true).diversity > usual.diversity);
  CHECK(tune(usual, {false, false}, 0.5, true) == usual);
}

TEST_CASE("dead and duplicate filters are found") {
  const Compute compute(1);
  FilterBank bank = random_bank(5, 10);
  CHECK(redundant_filters(compute, bank).empty());
  for (float& tap : bank.filter(1)) tap *= 0.01F;
  std::ranges::reverse_copy(bank.filter(2), bank.filter(4).begin());
  CHECK(redundant_filters(compute, bank) == std::vector{1, 4});
}

TEST_CASE("a training set stays within its budget, and spans all that it was given") {
  constexpr std::size_t kBudget = 60'000;
  TrainingSet set(4, false, kBudget);
  for (int i = 0; i < 200; ++i) {
    Image image(150, 100);
    std::ranges::fill(image.values, static_cast<float>(i));
    set.add(image);
    CHECK(set.sampled() == (i >= 4));
  }
  const std::vector<Image> kept = std::move(set).release();
  std::size_t pixels = 0;
  for (const Image& image : kept) pixels += image.pixels();
  CHECK(pixels <= kBudget);
  CHECK(pixels > kBudget / 3);
  CHECK(kept.front().values[0] < 20);
  CHECK(kept.back().values[0] > 180);
}

TEST_CASE("the exposure of linear images does not matter") {
  for (const bool log_intensity : {false, true}) {
    TrainingSet set(4, log_intensity);
    Image image = leaves(50, 50);
    image.linear = true;
    set.add(image);
    for (float& value : image.values) value /= 50;
    set.add(image);
    const std::vector<Image> kept = std::move(set).release();
    CHECK(worst_error(kept[0].values, kept[1].values) < 1e-5);
  }
}

TEST_CASE("training refuses what it cannot learn from") {
  Compute compute(1);
  const auto start = [&](std::vector<Image> given) { BankLearner(compute, std::move(given), {}); };
  CHECK_THROWS_WITH_AS(start({}), doctest::Contains("no image"), Error);
  CHECK_THROWS_WITH_AS(start({leaves(100, 30)}), doctest::Contains("100x30"), Error);
  CHECK_THROWS_WITH_AS(start({Image(100, 100)}), doctest::Contains("constant"), Error);
}

}  // namespace lowdim::test
