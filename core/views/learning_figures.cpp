// Figures 4 and 5: learning.
#include <algorithm>

#include "learning/bank_learner.h"
#include "lowdim/format.h"
#include "views/figures.h"
#include "views/layout.h"
#include "views/model_pictures.h"
#include "views/plot.h"
#include "views/radial_spectrum.h"

namespace lowdim {

Figure gradient_scaling_figure(const Machine& machine, const std::vector<Image>& images) {
  Compute& compute = machine.compute();
  constexpr int kSteps = 3000;
  constexpr int kGrid = 80;
  TrainingOptions options;
  options.method = Method::kPaper;
  options.steps = kSteps;

  const std::vector<float> amplitudes =
      radial_spectrum(compute, Ensemble(compute, images, options.kernel), kGrid);
  const auto [weakest, strongest] = std::ranges::minmax(amplitudes);
  Series spectrum;
  for (std::size_t k = 0; k < amplitudes.size(); ++k) {
    spectrum.points.insert(spectrum.points.end(),
                           {static_cast<float>(k) / kGrid, std::log10(amplitudes[k] / weakest)});
  }
  Figure figure;
  figure.findings.push_back({"Range of the images' amplitude spectrum",
                             formatted("1 to {:.0f}", strongest / weakest), "1 to 100"});

  std::vector<Series> curves{{{}, kOrange, "without scaling"}, {{}, kBlue, "with scaling"}};
  for (const bool scaled : {false, true}) {
    options.gradient_scaling = scaled;
    Series& curve = curves[scaled ? 1 : 0];
    BankLearner training(compute, images, options);
    // Both runs are measured alike: over every pixel, and with the weights that they start from.
    const ObjectiveWeights weights = training.weights();
    const auto measure = [&] {
      const double value = training.exact_terms().weighted(weights);
      curve.points.insert(curve.points.end(),
                          {static_cast<float>(training.steps()), static_cast<float>(value)});
    };
    for (int next = 0; !training.done(); training.step()) {
      if (training.steps() < next) continue;
      measure();
      next += 10 + next / 4;
    }
    measure();
    figure.findings.push_back(
        {formatted("Objective after {} steps of descent, {}", kSteps, curve.name),
         formatted("{:.2f}", curve.points.back())});
  }
  figure.picture =
      stacked({heading("Figure 4. Scaling the gradient by the spectrum speeds learning"),
               beside({plot("spectrum", {420, 280}, {"cycles a pixel", 0, 0.5F, 0.1F},
                            {"log10 of the images' amplitude", 0, 3, 1}, {spectrum}),
                       plot("learning", {520, 280}, {"steps", 0, kSteps, 1000},
                            {"objective", -3, 3, 1}, curves)},
                      28)});
  return figure;
}

Figure banks_figure(const Machine& machine, const std::vector<Image>& images) {
  Compute& compute = machine.compute();
  Figure figure;
  std::vector<Drawing> parts{
      heading("Figure 5. Learned banks: one low-pass filter, and oriented ones")};
  for (const int filters : {4, 7, 12}) {
    TrainingOptions options;
    options.filters = filters;
    BankLearner training(compute, images, options);
    training.run();
    const double error = training.exact_terms().reconstruction_error();
    parts.push_back(caption(formatted("{} filters, above their amplitude spectra", filters)));
    parts.push_back(draw_filters(compute, training.sorted_bank(), 80, filters));
    figure.findings.push_back({formatted("Reconstruction error of {} filters", filters),
                               formatted("{:.1f}%", 100 * error), "1%, as an example"});
  }
  figure.picture = stacked(parts);
  return figure;
}

}  // namespace lowdim
