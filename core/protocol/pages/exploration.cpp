// Behind the page `explore`: Figures 1 to 3.
#include <cmath>
#include <utility>

#include "image/noise.h"
#include "protocol/pages/page.h"
#include "views/colours.h"
#include "views/histogram.h"
#include "views/local_correlation.h"

namespace lowdim::protocol {
namespace {

constexpr int kCorrelationBins = 20;
constexpr int kResponseBins = 81;

// By chance one scrambled pair may be nearly alike, and is then correlated on any picture.
constexpr int kScramblings = 9;

class Exploration : public Page {
 public:
  Exploration(const Order& order, const PageOptions& view)
      : machine_(order.machine), shown_(kCaseNames[std::to_underlying(view.shown_case)]) {
    const auto [analysis, noise] = parse<ExploreOptions>(order.options).parts;
    window_ = analysis.window;
    const Image photograph = to_grey(read_input(order, analysis.reading));
    range_ = statistics(photograph);
    const FilterBank pair = derivative_pair(view.filter_width);
    Random random(noise.seed);
    add_case("photograph", photograph, {pair});
    add_case("noise", matched_noise(photograph, random), {pair});
    std::vector<FilterBank> scrambled(kScramblings);
    for (FilterBank& each : scrambled) each = phase_scrambled(pair, random);
    add_case("scrambled", photograph, scrambled);
    add_global_statistics();
  }

  void probe(double x, double y, Snapshot& snapshot) override {
    const MapWindow window = show_window(map_, x, y, snapshot);
    snapshot.series["local_first"] = values_under(responses_[0], window.area);
    snapshot.series["local_second"] = values_under(responses_[1], window.area);
    snapshot.series["local_weights"] = window_weights(window.area.width);
    const auto entry = [&](int i, int j) { return map_.matrices.at(window.cell, i, j); };
    snapshot.series["ellipse"] = ellipse(entry(0, 0), entry(0, 1), entry(1, 1), 2);
    snapshot.numbers["local_correlation"] = correlations_.values[window.cell];
    snapshot.numbers["local_elongation"] = elongation(entry(0, 0), entry(0, 1), entry(1, 1));
    snapshot.numbers["local_strength"] = std::sqrt((entry(0, 0) + entry(1, 1)) / mean_trace_);
  }

 private:
  CovarianceMap measure(const Image& image, const FilterBank& pair, int stride) const {
    return analyze(machine_.compute(), image, pair,
                   {.window = window_, .stride = std::min(window_, stride)});
  }

  // The figures are over all the pairs, and the one that is shown has the middle median.
  void add_case(const std::string& name, const Image& image, const std::vector<FilterBank>& pairs) {
    std::vector<float> magnitudes;
    std::vector<float> elongations;
    std::vector<std::pair<float, const FilterBank*>> medians;
    for (const FilterBank& pair : pairs) {
      const LocalCorrelation correlation = local_correlation(measure(image, pair, 4));
      magnitudes.append_range(correlation.magnitudes);
      elongations.append_range(correlation.elongations);
      medians.emplace_back(quantile(correlation.magnitudes, 0.5), &pair);
    }
    std::ranges::sort(medians);
    const FilterBank& pair = *medians[medians.size() / 2].second;
    unseen_.series[name + "_histogram"] = histogram(magnitudes, 0, 1, kCorrelationBins);
    unseen_.numbers[name + "_median"] = quantile(std::move(magnitudes), 0.5);
    unseen_.numbers[name + "_elongation"] = quantile(std::move(elongations), 0.5);
    unseen_.pictures[name] = displayable(image, range_.least, range_.greatest);
    for (int i = 0; i < pair.count; ++i) {
      unseen_.pictures[formatted("{}_filter{}", name, i)] = filter_picture(pair, i);
    }
    if (name == shown_) show_case(name, image, pair);
  }

  void show_case(const std::string& name, const Image& image, const FilterBank& pair) {
    map_ = measure(image, pair, 2);
    responses_ = filter_responses(image, pair);
    correlations_ = local_correlation(map_).picture;
    unseen_.pictures["original"] = unseen_.pictures[name];
    unseen_.pictures["correlation"] = correlations_;
    const MatrixField::Shape& shape = map_.matrices.shape();
    Image entries(shape.columns, shape.rows, 3);
    for (int entry = 0; entry < 3; ++entry) {
      std::copy_n(map_.matrices.plane(entry), shape.cells(), entries.plane(entry).begin());
    }
    mean_trace_ = std::max(std::pow(map_scale(map_.matrices) / 2, 2), 1e-30);
    show_ellipses(std::move(entries), map_, unseen_);
  }

  void add_global_statistics() {
    const std::vector<float>& first = responses_[0].values;
    const double deviation = statistics(responses_[0]).deviation;
    const auto limit = static_cast<float>(deviation > 1e-6 * range_.greatest ? 7 * deviation : 1);
    unseen_.numbers["limit"] = limit;
    unseen_.pictures["joint"] = joint_histogram(first, responses_[1].values, limit, kResponseBins);
    unseen_.series["marginal"] = histogram(first, -limit, limit, kResponseBins);
    unseen_.series["gaussian"] = gaussian_histogram(deviation, limit, kResponseBins);
  }

  Machine machine_;
  std::string_view shown_;
  int window_;
  ImageStatistics range_;
  CovarianceMap map_;
  std::vector<Image> responses_;
  Image correlations_;
  double mean_trace_ = 1;
};

}  // namespace

std::unique_ptr<Page> exploration_page(const Order& order, const PageOptions& view) {
  return std::make_unique<Exploration>(order, view);
}

}  // namespace lowdim::protocol
