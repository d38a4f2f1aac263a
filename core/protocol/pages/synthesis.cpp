// Behind the pages `synthesize` and `edit`: Figures 6 to 8.
#include <cmath>
#include <numeric>
#include <utility>

#include "image/noise.h"
#include "model/luminance.h"
#include "protocol/pages/page.h"
#include "views/colours.h"
#include "views/histogram.h"
#include "views/map_views.h"

namespace lowdim::protocol {
namespace {

class SynthesisPage : public Page {
 public:
  SynthesisPage(const Order& order, const PageOptions& view)
      : machine_(order.machine), synthesis_(start_synthesis(for_saving(order, "synthesize"))) {
    auto [analysis, options] = parse<SynthesizeOptions>(order.options).parts;
    analysis.reading = {};
    if (original()) show_sizes(order, *original());
    if (options.edits.any()) {
      unedited_ = original() ? analyze(*original(), analysis, machine_) : order.map();
    }
    show_map();
    if (!view.control || !original()) return;

    // From the other statistic, with the built-in bank that suits it (Figure 7).
    analysis.bank.reset();
    analysis.second_bank.reset();
    analysis.statistic =
        analysis.statistic == Statistic::kVariance ? Statistic::kCovariance : Statistic::kVariance;
    options.edits = {};
    control_.emplace(analyze(*original(), analysis, machine_), options, machine_);
    unseen_.numbers["rival_measurements"] =
        static_cast<double>(control_->map().report().measurements);
  }

  Job* job() override { return &synthesis_; }

  void follow_step() override {
    if (control_) control_->step();
    if (control_ && synthesis_.done()) control_->run();
    if (!milestones_.reached(synthesis_)) return;
    curves_["steps_curve"].push_back(static_cast<float>(synthesis_.progress().steps));
    curves_["mismatch_curve"].push_back(static_cast<float>(synthesis_.mismatch()));
    if (!original()) return;
    curves_["error_curve"].push_back(
        static_cast<float>(relative_error(synthesis_.image(), *original())));
  }

  void probe(double x, double y, Snapshot& snapshot) override {
    if (unedited_) {
      snapshot.series["unedited_eigenvalues"] =
          show_window(unedited_->model(), x, y, snapshot).eigenvalues;
    }
    show_window(map().model(), x, y, snapshot);
  }

  Json save(std::string_view what) override {
    if (what == "image") return saved(synthesis_.result().image);
    return saved(what == "bank" ? write_bank(map().bank()) : write_map(map()), ".npz");
  }

 private:
  const Map& map() const { return synthesis_.map(); }
  const std::optional<Image>& original() const { return synthesis_.original(); }

  void show() override {
    unseen_.series.insert(curves_.begin(), curves_.end());
    const Image image = synthesis_.image();
    unseen_.pictures["result"] = displayable(image, map());
    if (!curves_.empty()) unseen_.numbers["map_mismatch"] = curves_["mismatch_curve"].back();
    if (!original()) return;
    unseen_.numbers["relative_error"] = relative_error(image, *original());
    show_difference(image, *original(), "difference", unseen_);
    Random random(0);
    unseen_.pictures["noisy"] =
        displayable(noise_of_equal_error(*original(), image, random), map());
    if (!control_) return;
    const Image other = control_->image();
    unseen_.pictures["rival"] = displayable(other, map());
    unseen_.numbers["rival_error"] = relative_error(other, *original());
  }

  void show_map() {
    const CovarianceMap& model = map().model();
    unseen_.numbers.insert({{"width", map().size().width},
                            {"height", map().size().height},
                            {"channels", map().channels()},
                            {"measurements", static_cast<double>(map().report().measurements)},
                            {"responses", map().report().responses}});
    if (original()) {
      unseen_.pictures["original"] = displayable(*original(), map());
    } else {
      Image level = luminance(model);
      for (float& value : level.values) value = model.source.stored(value - model.source.offset);
      unseen_.pictures["luminance"] = displayable(level, map());
    }
    show_ellipses(gradient_covariances(model), model, unseen_);
    const std::vector<Image> eigenvalues = eigenvalue_images(machine_.compute(), model);
    unseen_.pictures["dimensionality"] = local_dimensionality(eigenvalues);
    show_histogram(eigenvalues, "histogram");
    show_histogram(
        unedited_ ? eigenvalue_images(machine_.compute(), unedited_->model()) : eigenvalues,
        "unedited_histogram");
  }

  // The share of all eigenvalues in each tenth of a decade from 1e-8 to 10, and the share below.
  void show_histogram(const std::vector<Image>& eigenvalues, const std::string& name) {
    std::vector<float> logarithms;
    for (const Image& image : eigenvalues) {
      for (const float value : image.values) logarithms.push_back(std::log10(value));
    }
    const std::vector<float>& shares = unseen_.series[name] = histogram(logarithms, -8, 1, 90);
    unseen_.numbers[name + "_zeros"] =
        std::max(0.0, 1 - std::accumulate(shares.begin(), shares.end(), 0.0));
  }

  Machine machine_;
  Synthesis synthesis_;
  std::optional<Map> unedited_;
  std::optional<Synthesis> control_;
  Milestones milestones_;
  ByName<std::vector<float>> curves_;
};

}  // namespace

std::unique_ptr<Page> synthesis_page(const Order& order, const PageOptions& view) {
  return std::make_unique<SynthesisPage>(order, view);
}

}  // namespace lowdim::protocol
