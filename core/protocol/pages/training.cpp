// Behind the page `learn`: Figures 4 and 5.
#include "jobs/inputs.h"
#include "learning/bank_learner.h"
#include "model/filter_bank.h"
#include "protocol/pages/page.h"
#include "views/colours.h"
#include "views/radial_spectrum.h"

namespace lowdim::protocol {
namespace {

constexpr int kSpectrumSide = 64;

class TrainingPage : public Page {
 public:
  TrainingPage(const Order& order, const PageOptions& view)
      : machine_(order.machine),
        training_(start_training(order)),
        first_weights_(training_.learner().weights()) {
    auto options = parse<TrainingOptions>(order.options);
    if (view.control) {
      Order flipped = order;
      flipped.options.emplace_back("gradient_scaling", options.gradient_scaling ? "off" : "on");
      control_.emplace(start_training(flipped));
    }
    options.reading.grey = true;
    std::vector<Image> images;
    images.reserve(order.inputs.size());
    for (Notices told; const Input& input : order.inputs) {
      images.push_back(open_picture(std::get<File>(input), options.reading, machine_, told));
    }
    Compute& compute = machine_.compute();
    curves_.numbers["images"] = static_cast<double>(images.size());
    curves_.series["input_spectrum"] =
        radial_spectrum(compute, Ensemble(compute, images, options.kernel), kSpectrumSide);
  }

  Job* job() override { return &training_; }

  // The objective keeps its first weights, so that tuning puts no jump in it.
  void follow_step() override {
    if (control_) control_->step();
    if (!milestones_.reached(training_)) return;
    const auto add = [&](const std::string& name, double value) {
      curves_.series[name + "_curve"].push_back(static_cast<float>(value));
      curves_.numbers[name] = value;
    };
    const ObjectiveTerms terms = training_.learner().estimated_terms();
    add("steps", training_.progress().steps);
    add("local_dimensionality", terms.local_dimensionality);
    add("reconstruction_error", terms.reconstruction_error());
    add("diversity", terms.diversity);
    add("objective", terms.weighted(first_weights_));
    if (!control_) return;
    add("rival_objective", control_->learner().estimated_terms().weighted(first_weights_));
  }

  Json save(std::string_view what) override {
    return what == "bank" ? saved(write_bank(training_.result().bank), ".npz") : Page::save(what);
  }

 private:
  void show() override {
    unseen_ = curves_;
    const FilterBank bank = training_.done() ? training_.learner().sorted_bank() : training_.bank();
    const std::vector<Image> spectra = amplitude_spectra(machine_.compute(), bank, kSpectrumSide);
    for (int i = 0; i < bank.count; ++i) {
      unseen_.pictures[formatted("filter{}", i)] = filter_picture(bank, i);
      unseen_.pictures[formatted("spectrum{}", i)] =
          stretched(spectra[i], 0, statistics(spectra[i]).greatest);
      unseen_.series["energies"].push_back(static_cast<float>(energy(bank.filter(i))));
    }
  }

  Machine machine_;
  Training training_;
  ObjectiveWeights first_weights_;
  std::optional<Training> control_;  // the same with gradient scaling the other way
  Milestones milestones_;
  Snapshot curves_;
};

}  // namespace

std::unique_ptr<Page> training_page(const Order& order, const PageOptions& view) {
  return std::make_unique<TrainingPage>(order, view);
}

}  // namespace lowdim::protocol
