// Figures 1 to 3: what two oriented filters show of a photograph.
#include <algorithm>
#include <cmath>

#include "image/noise.h"
#include "lowdim/format.h"
#include "views/figures.h"
#include "views/histogram.h"
#include "views/layout.h"
#include "views/local_correlation.h"
#include "views/map_window.h"
#include "views/model_pictures.h"
#include "views/plot.h"

namespace lowdim {
namespace {

constexpr int kPanel = 256;

std::vector<float> logarithms(std::vector<float> shares) {
  for (float& share : shares) share = std::log10(std::max(share, 1e-9F));
  return shares;
}

double kurtosis(const std::vector<float>& values) {
  std::vector<float> squares = values;
  for (float& value : squares) value *= value;
  return energy(squares) * static_cast<double>(values.size()) / std::pow(energy(values), 2);
}

// Of the windows whose correlation is near `wanted`, one of more contrast than nine in ten.
int window_with_correlation(const CovarianceMap& map, const Image& correlations, float wanted) {
  std::vector<std::pair<float, int>> found;
  for (int cell = 0; cell < map.matrices.shape().cells(); ++cell) {
    if (std::abs(correlations.values[cell] - wanted) > 0.05F) continue;
    found.emplace_back(std::min(map.matrices.at(cell, 0, 0), map.matrices.at(cell, 1, 1)), cell);
  }
  std::ranges::sort(found);
  return found.empty() ? 0 : found[found.size() * 9 / 10].second;
}

Drawing scatter(std::string_view title, const CovarianceMap& map, const MapWindow& window,
                const std::vector<Image>& responses, const Colour& colour) {
  const std::vector<float> across = values_under(responses[0], window.area);
  const std::vector<float> down = values_under(responses[1], window.area);
  Series dots{.points = {}, .colour = colour, .name = "pixels", .style = Series::Style::kDots};
  for (std::size_t i = 0; i < across.size(); ++i)
    dots.points.insert(dots.points.end(), {across[i], down[i]});
  const auto entry = [&](int i, int j) { return map.matrices.at(window.cell, i, j); };
  return plot(
      title, {kPanel, kPanel}, {"response across", -2, 2, 1}, {"response down", -2, 2, 1},
      {dots, {ellipse(entry(0, 0), entry(0, 1), entry(1, 1), 2), kInk, "covariance, at 2σ"}});
}

void outline(Drawing& picture, const Rectangle& area, const Colour& colour) {
  const auto left = static_cast<float>(area.left);
  const auto top = static_cast<float>(area.top);
  const float right = left + area.width;
  const float bottom = top + area.height;
  const std::vector corners{left, top, right, top, right, bottom, left, bottom, left, top};
  picture.marks.push_back(
      {{0, 0, picture.size.width, picture.size.height}, Drawing::Points{corners, colour}});
}

// Its numbers are a series for each of its rows.
Drawing joint_plot(const std::vector<Image>& responses, const Axis& x) {
  constexpr int kBins = 64;
  const Image shares = joint_histogram(responses[0].values, responses[1].values, x.high, kBins);
  Drawing joint = fitted(log_heat_colours(shares, 1e-5F, 1e-1F), kPanel);
  for (int row = 0; row < kBins; ++row) {
    const float down = std::lerp(x.low, x.high, (row + 0.5F) / kBins);
    const std::vector points =
        along(x, shares.plane(0).subspan(std::size_t{1} * row * kBins, kBins));
    joint.plotted += plotted("joint histogram", x, {"share of pixels", 0, 1, 1},
                             {points, kInk, formatted("response down {:g}", down)});
  }
  return joint;
}

}  // namespace

Figure global_responses_figure(const Image& photo) {
  const std::vector<Image> responses = filter_responses(photo, derivative_pair());
  const std::vector<float>& values = responses[0].values;
  const double deviation = statistics(responses[0]).deviation;
  constexpr int kBins = 61;
  const Axis x{"response", -2, 2, 1};
  const Drawing tails = plot(
      "histogram", {360, kPanel}, x, {"log10 of the share of pixels", -5, 0, 1},
      {{along(x, logarithms(gaussian_histogram(deviation, x.high, kBins))), kOrange, "Gaussian"},
       {along(x, logarithms(histogram(values, x.low, x.high, kBins))), kBlue, "photograph"}});
  return {
      stacked(
          {heading("Figure 1. Over a whole photograph, responses have heavy tails"),
           beside({captioned(photo, "Photograph"),
                   captioned(signed_colours(responses[0], 1.5F), "A derivative's responses"), tails,
                   captioned(joint_plot(responses, x), "Two derivatives' joint histogram")})}),
      {{"Kurtosis of a derivative's responses (3 if Gaussian)",
        formatted("{:.1f}", kurtosis(values)), "heavy tailed"}}};
}

Figure local_responses_figure(const Machine& machine, const Image& photo) {
  Compute& compute = machine.compute();
  const FilterBank pair = derivative_pair();
  const std::vector<Image> responses = filter_responses(photo, pair);
  const CovarianceMap map = analyze(compute, photo, pair, {});
  const Image correlations = local_correlation(map).picture;
  Drawing marked = photo;
  std::vector<Drawing> panels(1);
  for (const auto& [wanted, colour] :
       {std::pair{0.97F, kOrange}, {0.6F, Colour{0.1F, 0.65F, 0.35F}}, {0.05F, kBlue}}) {
    const int cell = window_with_correlation(map, correlations, wanted);
    const int stride = map.settings.stride;
    const MapWindow window =
        window_at(map, cell / correlations.width * stride, cell % correlations.width * stride);
    outline(marked, window.area, colour);
    const std::string title =
        formatted("Correlation {:.2f}",
                  std::copysign(correlations.values[cell], map.matrices.at(cell, 0, 1)));
    panels.push_back(captioned(scatter(title, map, window, responses, colour), title));
  }
  panels[0] = captioned(marked, "Three windows");
  return {stacked({heading("Figure 2. Each window has a covariance of its own, and at an edge "
                           "the responses lie near a line"),
                   beside(panels)})};
}

Figure local_correlation_figure(const Machine& machine, const Image& photo) {
  Compute& compute = machine.compute();
  Random random(0);
  struct Case {
    std::string name;
    Image image;
    FilterBank bank;
    std::string papers;
  };
  const Case cases[] = {
      {"oriented filters, photograph", photo, derivative_pair(), "high"},
      {"oriented filters, matched noise", matched_noise(photo, random), derivative_pair(), "low"},
      {"scrambled filters, photograph", photo, phase_scrambled(derivative_pair(), random), "low"}};
  Figure figure;
  std::vector<Drawing> columns;
  for (const auto& [name, image, bank, papers] : cases) {
    const auto magnitudes_in = [&](int window) {
      return local_correlation(analyze(compute, image, bank, {window, window / 4})).magnitudes;
    };
    // The paper's smallest windows. Wider ones hold several edges, and the skew is lost.
    const std::vector<float> magnitudes = magnitudes_in(8);
    const Axis x{"magnitude of the correlation", 0, 1, 0.25F};
    const Drawing filters = stacked({draw_filter(bank, 0, 88), draw_filter(bank, 1, 88)});
    const Drawing inputs = beside({filters, stretched(image, 0, 1)});
    const Series bars{.points = along(x, histogram(magnitudes, 0, 1, 20)),
                      .style = Series::Style::kBars};
    columns.push_back(
        stacked({captioned(inputs, name), plot(name, {inputs.size.width, 200}, x,
                                               {"share of 8×8 windows", 0, 0.2F, 0.1F}, {bars})}));
    figure.findings.push_back(
        {"Median local correlation: " + name,
         formatted("{:.2f} in windows of 8, {:.2f} in 16", quantile(magnitudes, 0.5),
                   quantile(magnitudes_in(16), 0.5)),
         papers});
  }
  figure.picture = stacked(
      {heading("Figure 3. High local correlation takes both a photograph and oriented filters"),
       beside(columns, 28)});
  return figure;
}

}  // namespace lowdim
