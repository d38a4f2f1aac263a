// Figures 6 to 8: synthesis.
#include <algorithm>
#include <cmath>

#include "image/noise.h"
#include "lowdim/format.h"
#include "lowdim/synthesis.h"
#include "views/figures.h"
#include "views/histogram.h"
#include "views/layout.h"
#include "views/map_views.h"
#include "views/plot.h"

namespace lowdim {
namespace {

struct Setting {
  int window;
  int stride;
  const char* papers_errors[2];  // from covariances and from variances
};
constexpr Setting kSettings[] = {{8, 2, {"not available", "8.4%"}},
                                 {16, 4, {"not available", "15.4%"}},
                                 {24, 4, {"11.1%", "20.7%"}}};

Image shown(const Image& image) { return stretched(image, 0, 1); }

std::string percent(const Image& image, const Image& photo) {
  const double error = 100 * relative_error(image, photo);
  return error < 1 ? formatted("{:.1g}%", error) : formatted("{:.1f}%", error);
}

std::vector<float> log_eigenvalue_histogram(const Machine& machine, const Map& map,
                                            const Axis& axis) {
  std::vector<float> logarithms;
  for (const Image& image : eigenvalue_images(machine.compute(), map.model())) {
    for (const float value : image.values) logarithms.push_back(std::log10(value));
  }
  return along(axis, histogram(logarithms, axis.low, axis.high, 48));
}

}  // namespace

Figure synthesis_figure(const Machine& machine, const Image& photo, Statistic statistic) {
  const std::string_view name = kStatisticNames[static_cast<int>(statistic)];
  Figure figure;
  Random random(0);
  std::vector<Drawing> columns{captioned(photo, formatted("Original, {} pixels", photo.pixels()))};
  for (const Setting& setting : kSettings) {
    const Map map =
        analyze(photo, {.window = setting.window, .stride = setting.stride, .statistic = statistic},
                machine);
    const Image best = synthesize(map, {}, machine).image;
    const Image papers = synthesize(map, {.method = Method::kPaper}, machine).image;
    columns.push_back(stacked(
        {caption(formatted("{}/{}: {} numbers", setting.window, setting.stride,
                           map.report().measurements)),
         captioned(shown(papers), "Paper's method, " + percent(papers, photo)),
         captioned(signed_colours(difference(papers, photo), 0.25F), "Its difference"),
         captioned(shown(noise_of_equal_error(photo, papers, random)), "Noise of equal error"),
         captioned(shown(best), "Our method, " + percent(best, photo))}));
    figure.findings.push_back(
        {formatted("Relative error from a {} map at {}/{}", name, setting.window, setting.stride),
         formatted("{} by the paper's method, {} by ours", percent(papers, photo),
                   percent(best, photo)),
         setting.papers_errors[static_cast<int>(statistic)]});
  }
  columns[0] = stacked({caption("Window/stride"), columns[0]});
  figure.picture = stacked({heading(statistic == Statistic::kCovariance
                                        ? "Figure 6. Images from the covariances of 4 filters"
                                        : "Figure 7. Images from the variances of 10 filters"),
                            beside(columns, 16)});
  return figure;
}

Figure edits_figure(const Machine& machine, const Image& photo) {
  const Axis x{"log10 of the eigenvalue", -6, 0, 2};
  std::vector<Drawing> columns;
  std::vector<Series> curves;
  const Map original = analyze(photo, {.window = 8, .stride = 2}, machine);
  const std::pair<std::string_view, EditOptions> edits[] = {
      {"Original", {}},
      {"threshold 0.0003", {.threshold = 3e-4}},
      {"adaptive 0.3", {.adaptive = 0.3}},
      {"power 0.7", {.power = 0.7}}};
  for (const auto& [name, options] : edits) {
    const bool edited = options.any();
    const Map map = edited ? edit(original, options, machine) : original;
    curves.resize(edited ? 1 : 0);
    curves.push_back({log_eigenvalue_histogram(machine, map, x), edited ? kOrange : kBlue,
                      edited ? "edited" : "original"});
    const Drawing picture = fitted(shown(edited ? synthesize(map, {}, machine).image : photo), 360);
    columns.push_back(
        stacked({plot(name, {picture.size.width, 180}, x, {"share", 0, 0.15F, 0.05F}, curves),
                 captioned(picture, name)}));
  }
  return {stacked(
      {heading("Figure 8. Editing the eigenvalues of a map at 8/2"), grid(columns, 2, 20)})};
}

}  // namespace lowdim
