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

// A moving picture's eigenvalues are found only this often, since they cost several steps.
constexpr double kSecondsBetweenStatistics = 0.25;

class SynthesisPage : public Page {
 public:
  SynthesisPage(const Order& order, const PageOptions& view)
      : machine_(order.machine),
        synthesis_(start_synthesis(for_saving(order, "synthesize"))),
        original_(synthesis_.original()) {
    auto [analysis, options] = parse<SynthesizeOptions>(order.options).parts;
    reading_ = std::exchange(analysis.reading, {});
    analysis_ = analysis;
    if (options.edits.any()) {
      unedited_ = original_ ? analyze(*original_, analysis, machine_) : order.map();
    }
    show_map();
    show_statistics();
    if (!view.control || !original_) return;

    if (view.against == PageOptions::Against::kOneScale) {
      analysis.scales = 1;
    } else {
      // The other statistic has the built-in bank that suits it (Figure 7).
      analysis.bank.reset();
      analysis.second_bank.reset();
      analysis.statistic = analysis.statistic == Statistic::kVariance ? Statistic::kCovariance
                                                                      : Statistic::kVariance;
    }
    options.edits = {};
    control_.emplace(analyze(*original_, analysis, machine_), options, machine_);
    unseen_.numbers["rival_measurements"] =
        static_cast<double>(control_->map().report().measurements);
  }

  Job* job() override { return &synthesis_; }

  void follow_step() override {
    if (moving_) return;
    if (control_) control_->step();
    if (control_ && synthesis_.done()) control_->run();
    if (!milestones_.reached(synthesis_)) return;
    curves_["steps_curve"].push_back(static_cast<float>(synthesis_.progress().steps));
    curves_["mismatch_curve"].push_back(static_cast<float>(synthesis_.mismatch()));
    if (!original_) return;
    curves_["error_curve"].push_back(
        static_cast<float>(relative_error(synthesis_.image(), *original_)));
  }

  std::optional<Image> picture() const override { return synthesis_.image(); }

  void follow_frame(const File& frame) override {
    moving_ = true;
    original_ = read_image(frame, reading_);
    const Map measured = analyze(*original_, analysis_, machine_);
    if (unedited_) unedited_ = measured;
    synthesis_.set_target(measured);
    show_map();
    if (since_statistics_.seconds() > kSecondsBetweenStatistics) show_statistics();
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

  void show() override {
    unseen_.series.insert(curves_.begin(), curves_.end());
    const Image image = synthesis_.image();
    unseen_.pictures["result"] = displayable(image, map());
    if (moving_ || !curves_.empty()) {
      unseen_.numbers["map_mismatch"] =
          moving_ ? synthesis_.mismatch() : curves_["mismatch_curve"].back();
    }
    unseen_.numbers["finished"] = synthesis_.done() && !moving_ ? 1 : 0;
    if (!original_) return;
    const double error = unseen_.numbers["relative_error"] = relative_error(image, *original_);
    if (moving_) return;
    show_difference(image, *original_, "difference", unseen_);
    unseen_.pictures["noisy"] = displayable(with_noise(error), map());
    if (!control_) return;
    const Image other = control_->image();
    unseen_.pictures["rival"] = displayable(other, map());
    unseen_.numbers["rival_error"] = relative_error(other, *original_);
  }

  // The original with white noise of this relative error (Figure 6, bottom row).
  Image with_noise(double error) {
    if (noise_.values.empty()) {
      Random random(0);
      const ImageStatistics moments = statistics(*original_);
      noise_ = with_white_noise(Image(original_->width, original_->height, original_->channels),
                                std::hypot(moments.mean, moments.deviation), random);
    }
    Image noisy = *original_;
    std::ranges::transform(noisy.values, noise_.values, noisy.values.begin(),
                           [share = static_cast<float>(error)](float value, float noise) {
                             return value + share * noise;
                           });
    return noisy;
  }

  void show_map() {
    const CovarianceMap& model = map().model();
    if (original_) {
      describe(*original_);
      unseen_.pictures["original"] = displayable(*original_, map());
    } else {
      Image level = luminance(model);
      for (float& value : level.values) value = model.source.stored(value - model.source.offset);
      unseen_.pictures["luminance"] = displayable(level, map());
    }
    unseen_.numbers.insert({{"width", map().size().width},
                            {"height", map().size().height},
                            {"channels", map().channels()},
                            {"measurements", static_cast<double>(map().report().measurements)},
                            {"responses", map().report().responses},
                            {"scales", map().report().scales},
                            {"variances", model.settings.statistic == Statistic::kVariance},
                            {"edits", static_cast<double>(model.edits.size())}});
    show_ellipses(gradient_covariances(model), model, unseen_);
  }

  void show_statistics() {
    const std::vector<Image> eigenvalues = eigenvalue_images(machine_.compute(), map().model());
    unseen_.pictures["dimensionality"] = local_dimensionality(eigenvalues);
    show_histogram(eigenvalues, "histogram");
    if (unedited_) {
      show_histogram(eigenvalue_images(machine_.compute(), unedited_->model()),
                     "unedited_histogram");
    } else {
      unseen_.series["unedited_histogram"] = unseen_.series["histogram"];
    }
    since_statistics_ = {};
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
  std::optional<Image> original_;
  ReadOptions reading_;
  MapOptions analysis_;
  std::optional<Map> unedited_;
  std::optional<Synthesis> control_;
  Milestones milestones_;
  ByName<std::vector<float>> curves_;
  Image noise_;  // of the original's norm
  bool moving_ = false;
  Stopwatch since_statistics_;
};

}  // namespace

std::unique_ptr<Page> synthesis_page(const Order& order, const PageOptions& view) {
  return std::make_unique<SynthesisPage>(order, view);
}

}  // namespace lowdim::protocol
