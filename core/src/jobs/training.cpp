#include "lowdim/training.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "jobs/job_state.h"
#include "learning/bank_learner.h"
#include "learning/weight_tuning.h"
#include "lowdim/error.h"
#include "model/model_files.h"

namespace lowdim {

struct TrainingImages::State {
  TrainingOptions options;
  Machine machine;
  std::optional<FilterBank> first_layer;  // whose maps are learned from
  TrainingSet set{options.kernel, options.log_intensity};
  Json sources = Json::array();
  Notices notices{};
  int skipped = 0;
};

namespace {

// Past this many a bank's file only counts its images, so that it stays small.
constexpr std::size_t kMostNamedImages = 10'000;

struct TrainingState : Job::State {
  explicit TrainingState(TrainingImages::State& images)
      : State(images.machine),
        settings(settings_of(images.options.fields(), machine)),
        used(images.set.added()),
        skipped(images.skipped),
        sampled(images.set.sampled()),
        learner(machine.compute(), std::move(images.set), images.options, images.first_layer) {
    notices = images.notices;
    if (sampled) {
      notices.push_back(
          formatted("learning from a sample of at most {} megapixels of the {} images",
                    TrainingSet::kUsualBudget / 1'000'000, used));
    }
    settings.update({{"images", used}, {"trained_on", images.sources}});
  }

  Solver& solver() override { return learner; }

  Json settings;
  int used;
  int skipped;
  bool sampled;
  BankLearner learner;
};

TrainingImages collect(std::vector<ImageSource> images, TrainingOptions options,
                       const Machine& machine) {
  TrainingImages collected(std::move(options), machine);
  for (ImageSource& image : images) collected.add(std::move(image));
  return collected;
}

}  // namespace

// clang-format off
Fields TrainingOptions::fields() {
  return reading.fields() + Fields{
      {bank, {"bank", "With two layers, the first one's bank: a file, or 4, 7, 10 or 12", "the textures'"}},
      {layers, {"layers", "With 2, learn on the images' maps", "1", 1, 2}},
      {filters, {"filters", "Filters in the bank", "", kFewestFilters, kMostFilters}},
      {kernel, {"kernel", "Side of each filter, in taps", "", 2, kLargestKernel}},
      {reconstruction_weight, {"reconstruction_weight", "Weight of the reconstruction error, lambda", "tuned", 0, 1e6}},
      {diversity_weight, {"diversity_weight", "Weight of the filters' diversity, mu", "tuned", 0, 1e6}},
      {local_weight, {"local_weight", "Weight of the local dimensionality", "", 0, 1e6}},
      {gradient_scaling, {"gradient_scaling", "Scale gradients by the images' spectrum"}},
      {log_intensity, {"log_intensity", "Learn from the logarithm of the images"}},
      {matched_noise, {"matched_noise", "Learn from noise that has the images' spectrum"}},
      {method, {"method", "Best result, plain L-BFGS, or the paper's own descent", "", 0, 0, kMethodNames}},
      {steps, {"steps", "Most evaluations of the objective", "by method", 0, 1e9}},
      {seed, {"seed", "Seed of the starting noise", "", 0, kLargestSeed}}};
}

Fields TrainingReport::fields() {
  return JobReport::fields() + Fields{
      {objective, {"objective", "The objective over every pixel of the images"}},
      {local_dimensionality, {"local_dimensionality", "Its first term"}},
      {reconstruction, {"reconstruction", "Its second term"}},
      {diversity, {"diversity", "Its third term"}},
      {reconstruction_error, {"reconstruction_error", "As a share of the images' standard deviation"}},
      {local_weight, {"local_weight", "The first term's weight"}},
      {reconstruction_weight, {"reconstruction_weight", "The second term's final weight"}},
      {diversity_weight, {"diversity_weight", "The third term's final weight"}},
      {redundant_filters, {"redundant_filters", "How many filters are dead, or repeat another"}},
      {images, {"images", "How many images were used"}},
      {skipped, {"skipped", "How many could not be used"}}};
}
// clang-format on

TrainingImages::TrainingImages(TrainingOptions options, const Machine& machine) {
  options.fields().check();
  std::optional<FilterBank> first_layer;
  if (options.layers == 2) {
    first_layer = options.bank ? read_bank(*options.bank) : texture_banks().first;
  } else if (options.bank) {
    throw UsageError("bank", "is the layer below the one that is learned, and needs layers 2");
  }
  state_ = std::make_shared<State>(std::move(options), machine, std::move(first_layer));
}

void TrainingImages::add(ImageSource image) {
  if (!state_) throw Error("the images were moved elsewhere");
  const std::string name(name_of(image));
  const auto* file = std::get_if<File>(&image);
  const Json source = {
      {"name", name.substr(name.find_last_of("/\\") + 1)},  // A shared bank names no folders.
      {"xxh128", file ? file->checksum() : checksum(bytes_of(std::get<Image>(image).values))}};
  ReadOptions reading = state_->options.reading;
  reading.grey = true;
  Image picture = open_picture(std::move(image), reading, state_->machine, state_->notices);
  concerning(name, [&] { state_->set.add(std::move(picture)); });
  if (state_->sources.size() < kMostNamedImages) state_->sources.push_back(source);
}

void TrainingImages::skip(std::string_view reason) {
  state_->notices.push_back(formatted("skipped {}", reason));
  ++state_->skipped;
}

int TrainingImages::count() const { return state_->set.added(); }

Training::Training(const TrainingImages& images)
    : Job(std::make_unique<TrainingState>(*images.state_)) {}

Training::Training(std::vector<ImageSource> images, TrainingOptions options, const Machine& machine)
    : Training(collect(std::move(images), std::move(options), machine)) {}

BankLearner& Training::learner() const { return static_cast<TrainingState&>(state()).learner; }

FilterBank Training::bank() const { return learner().bank(); }

TrainingResult Training::result() const {
  const Stopwatch stopwatch;
  const auto& job = static_cast<const TrainingState&>(state());
  TrainingResult result{learner().sorted_bank(), {}};
  auto& [learned, report] = result;
  static_cast<JobReport&>(report) = progress();
  const ObjectiveTerms terms = learner().exact_terms();
  const ObjectiveWeights& weights = learner().weights();
  report.objective = terms.weighted(weights);
  report.local_dimensionality = terms.local_dimensionality;
  report.reconstruction = terms.reconstruction;
  report.diversity = terms.diversity;
  report.reconstruction_error = terms.reconstruction_error();
  report.local_weight = weights.local;
  report.reconstruction_weight = weights.reconstruction;
  report.diversity_weight = weights.diversity;
  report.redundant_filters =
      static_cast<int>(redundant_filters(job.machine.compute(), bank()).size());
  report.images = job.used;
  report.skipped = job.skipped;
  report.seconds += stopwatch.seconds();
  if (report.redundant_filters > 0 && report.stop_reason == StopReason::kNoLongerImproving) {
    report.notices.push_back(
        formatted("dead or duplicate filters: {}; try another seed, or fewer filters",
                  report.redundant_filters));
  }

  Json settings = job.settings;
  settings["final_weights"] = {{"reconstruction", weights.reconstruction},
                               {"diversity", weights.diversity}};
  if (!done() || report.stop_reason == StopReason::kInterrupted) settings["unfinished"] = true;
  learned.log_intensity = settings["log_intensity"];
  learned.settings = to_text(settings);
  return result;
}

TrainingResult train(std::vector<ImageSource> images, TrainingOptions options,
                     const Machine& machine) {
  Training job(std::move(images), std::move(options), machine);
  job.run();
  return job.result();
}

}  // namespace lowdim
