// Behind train() and the page `learn`: Figures 4 and 5.
#include "learning/training.h"

#include <utility>

#include "image/transform.h"
#include "lowdim/error.h"
#include "model/filter_spectra.h"
#include "protocol/task.h"
#include "protocol/views.h"
#include "views/colours.h"
#include "views/radial_spectrum.h"

namespace lowdim::engine {
namespace {

constexpr int kSpectrumSide = 64;

std::vector<Image> read_images(const Order& order) {
  Options options = order.options;
  options.grey = true;
  std::vector<Image> images;
  for (const Json& input : order.request.at("inputs")) {
    images.push_back(order.files.image(input, options).image);
  }
  if (images.empty()) throw Error("there is no image to learn from");
  return images;
}

class TrainingTask : public Task {
 public:
  TrainingTask(const Order& order, const std::vector<Image>& images)
      : compute_(order.compute),
        live_(order.live()),
        settings_(order.settings(Option::kReading | Option::kTraining | Option::kSolver)),
        training_(compute_, images, order.options, order.bank_files().first),
        first_weights_(training_.weights()) {
    if (!live_) return;
    if (order.view("rival") == "true") {
      Options flipped = order.options;
      flipped.gradient_scaling = !flipped.gradient_scaling;
      rival_.emplace(compute_, images, flipped, order.bank_files().first);
    }
    curves_.numbers["images"] = static_cast<double>(images.size());
    curves_.series["input_spectrum"] =
        radial_spectrum(compute_, Ensemble(compute_, images, order.options.kernel), kSpectrumSide);
  }

  const Job* job() const override { return &training_; }

  void step() override {
    training_.step();
    if (rival_) rival_->step();
    if (live_ && milestones_.reached(training_)) extend_curves();
  }

  void show(Snapshot& snapshot) override {
    snapshot = curves_;
    const FilterBank bank = training_.done() ? training_.sorted_bank() : training_.bank();
    const std::vector<Image> spectra = amplitude_spectra(compute_, bank, kSpectrumSide);
    for (int i = 0; i < bank.count; ++i) {
      snapshot.pictures[std::format("filter{}", i)] = filter_picture(bank, i);
      snapshot.pictures[std::format("spectrum{}", i)] =
          stretched(spectra[i], 0, statistics(spectra[i]).greatest);
      snapshot.series["energies"].push_back(static_cast<float>(energy(bank.filter(i))));
    }
  }

  Json result() override {
    Json report = training_.full_report();
    return {{"bank", pack_bank(training_.sorted_bank(), settings())}, {"report", report}};
  }

  Json save(std::string_view what) override {
    if (what != "bank") return Task::save(what);
    return {{"extension", ".npz"},
            {"file", pack_bank(training_.sorted_bank(), settings())["file"]}};
  }

 private:
  Json settings() const {
    Json settings = settings_;
    settings["final_weights"] = {{"reconstruction", training_.weights().reconstruction},
                                 {"diversity", training_.weights().diversity}};
    return settings;
  }

  // The objective keeps its first weights, so that tuning puts no jump in it.
  void extend_curves() {
    const auto add = [&](const std::string& name, double value) {
      curves_.series[name + "_curve"].push_back(static_cast<float>(value));
      curves_.numbers[name] = value;
    };
    const ObjectiveTerms terms = training_.estimated_terms();
    add("steps", training_.steps());
    add("local_dimensionality", terms.local_dimensionality);
    add("reconstruction_error", terms.reconstruction_error());
    add("diversity", terms.diversity);
    add("objective", terms.weighted(first_weights_));
    if (rival_) add("rival_objective", rival_->estimated_terms().weighted(first_weights_));
  }

  Compute& compute_;
  bool live_;
  Json settings_;
  Training training_;
  ObjectiveWeights first_weights_;
  std::optional<Training> rival_;  // the same with gradient scaling the other way
  Milestones milestones_;
  Snapshot curves_;
};

}  // namespace

std::unique_ptr<Task> start_training(const Order& order) {
  return std::make_unique<TrainingTask>(order, read_images(order));
}

}  // namespace lowdim::engine
