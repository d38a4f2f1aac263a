// Behind synthesize() and the pages `synthesize` and `edit`: Figures 6 to 8.
#include "synthesis/synthesis.h"

#include <utility>

#include "image/noise.h"
#include "jobs/preparation.h"
#include "lowdim/error.h"
#include "model/luminance.h"
#include "model/model_files.h"
#include "protocol/task.h"
#include "protocol/views.h"
#include "views/map_views.h"

namespace lowdim::engine {
namespace {

constexpr unsigned kAnalysisGroups = Option::kReading | Option::kMap;
constexpr unsigned kSynthesisGroups =
    Option::kEdit | Option::kSolver | Option::kSynthesis | Option::kWriting;

class SynthesisTask : public Task {
 public:
  explicit SynthesisTask(const Order& order)
      : compute_(order.compute), live_(order.live()), depth_(order.options.depth) {
    if (order.files.is_map(order.input())) {
      read_map(order);
    } else {
      read_image(order);
    }
    if (live_ && !to_json(order.options, Option::kEdit).empty()) unedited_ = map_;
    const Stopwatch stopwatch;
    apply_edits(compute_, map_, order.options);
    map_seconds_ += stopwatch.seconds();
    for (const MapEdit& edit : map_.edits) {
      settings_["edits"].push_back({{"name", edit.name}, {"amount", edit.amount}});
    }
    synthesis_.emplace(compute_, map_, order.options, read_start(order));
    if (!live_) return;
    show_map();
    if (order.view("rival") == "true" && original_) start_rival(order);
  }

  const Job* job() const override { return &*synthesis_; }

  void step() override {
    synthesis_->step();
    if (rival_) rival_->step();
    if (rival_ && synthesis_->done()) rival_->run();
    if (live_ && milestones_.reached(*synthesis_)) extend_curves();
  }

  void show(Snapshot& snapshot) override {
    snapshot = std::exchange(unseen_, {});
    snapshot.series.insert(curves_.begin(), curves_.end());
    const Image image = synthesis_->image();
    snapshot.pictures["result"] = for_display(image, map_.source);
    if (!curves_.empty()) snapshot.numbers["map_mismatch"] = curves_["mismatch_curve"].back();
    if (!original_) return;
    snapshot.numbers["relative_error"] = relative_error(image, *original_);
    show_difference(image, *original_, "difference", snapshot);
    Random random(0);
    snapshot.pictures["noisy"] =
        for_display(noise_of_equal_error(*original_, image, random), map_.source);
    if (!rival_) return;
    const Image other = rival_->image();
    snapshot.pictures["rival"] = for_display(other, map_.source);
    snapshot.numbers["rival_error"] = relative_error(other, *original_);
  }

  void probe(double x, double y, Snapshot& snapshot) override {
    if (unedited_) {
      snapshot.series["unedited_eigenvalues"] = show_window(*unedited_, x, y, snapshot).eigenvalues;
    }
    show_window(map_, x, y, snapshot);
  }

  Json result() override {
    const Stopwatch stopwatch;
    Image image = synthesis_->image();
    Json packed = pack_rounded(image, depth_);
    Json report = synthesis_->report();
    report.update(describe_synthesis(compute_, image, map_, original_ ? &*original_ : nullptr));
    report["seconds"] = map_seconds_ + synthesis_->seconds() + stopwatch.seconds();
    return {{"image", std::move(packed)}, {"report", report}};
  }

  Json save(std::string_view what) override {
    if (what == "image") return save_image(synthesis_->image(), settings_);
    const bool bank = what == "bank";
    return {{"extension", ".npz"},
            {"file", Json::binary(bank ? encode_bank(map_.banks.first, Json::object())
                                       : encode_map(map_, map_settings_))}};
  }

 private:
  void read_image(const Order& order) {
    DecodedImage read = order.image();
    show_sizes(read, unseen_);
    const Banks banks = order.banks();
    const Stopwatch stopwatch;
    map_ = analyze(compute_, read.image, banks, order.options);
    map_seconds_ = stopwatch.seconds();
    original_ = std::move(read.image);
    map_settings_ = order.settings(kAnalysisGroups);
    settings_ = order.settings(kAnalysisGroups | kSynthesisGroups);
  }

  void read_map(const Order& order) {
    const Json analysis = to_json(order.options, kAnalysisGroups);
    for (const auto& field : analysis.items()) {
      if (order.request.at("options").contains(field.key())) {
        throw UsageError("{} is for an image, and this is a map already", field.key());
      }
    }
    map_ = order.files.map(order.input());
    map_settings_ = order.files.map_settings(order.input());
    settings_ = order.settings(kSynthesisGroups);
    settings_["map"] = map_settings_;
  }

  static SynthesisStart read_start(const Order& order) {
    const auto read = [&](const char* name) -> std::optional<Image> {
      if (!order.request.contains(name)) return std::nullopt;
      return order.files.image(order.request[name], order.options).image;
    };
    return {read("start"), read("mask")};
  }

  // From the other statistic, with the built-in bank that suits it (Figure 7).
  void start_rival(const Order& order) {
    Options options = order.options;
    options.bank.reset();
    options.second_bank.reset();
    options.statistic =
        options.statistic == Statistic::kVariance ? Statistic::kCovariance : Statistic::kVariance;
    const CovarianceMap map = analyze(compute_, *original_, choose_banks(options), options);
    unseen_.numbers["rival_measurements"] = static_cast<double>(map.measurements());
    rival_.emplace(compute_, map, options);
  }

  void show_map() {
    const MapSource& source = map_.source;
    unseen_.numbers.insert({{"width", source.width},
                            {"height", source.height},
                            {"channels", source.channels},
                            {"measurements", static_cast<double>(map_.measurements())},
                            {"responses", map_.matrices.shape().order}});
    if (original_) {
      unseen_.pictures["original"] = for_display(*original_, source);
    } else {
      Image level = luminance(map_);
      for (float& value : level.values) value -= source.offset;
      unseen_.pictures["luminance"] = for_display(level, source);
    }
    show_ellipses(gradient_covariances(map_), map_, unseen_);
    const std::vector<Image> eigenvalues = eigenvalue_images(compute_, map_);
    unseen_.pictures["dimensionality"] = local_dimensionality(eigenvalues);
    show_eigenvalue_histogram(eigenvalues, "histogram", unseen_);
    show_eigenvalue_histogram(unedited_ ? eigenvalue_images(compute_, *unedited_) : eigenvalues,
                              "unedited_histogram", unseen_);
  }

  void extend_curves() {
    curves_["steps_curve"].push_back(static_cast<float>(synthesis_->steps()));
    curves_["mismatch_curve"].push_back(static_cast<float>(synthesis_->mismatch()));
    if (!original_) return;
    curves_["error_curve"].push_back(
        static_cast<float>(relative_error(synthesis_->image(), *original_)));
  }

  Compute& compute_;
  bool live_;
  std::optional<Depth> depth_;
  std::optional<Image> original_;  // only to report the error
  CovarianceMap map_;
  std::optional<CovarianceMap> unedited_;
  double map_seconds_ = 0;
  Json map_settings_;
  Json settings_;
  std::optional<Synthesis> synthesis_;
  std::optional<Synthesis> rival_;
  Milestones milestones_;
  ByName<std::vector<float>> curves_;
  Snapshot unseen_;
};

}  // namespace

std::unique_ptr<Task> start_synthesis(const Order& order) {
  return std::make_unique<SynthesisTask>(order);
}

}  // namespace lowdim::engine
