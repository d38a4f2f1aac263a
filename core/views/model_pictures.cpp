#include "views/model_pictures.h"

#include <algorithm>

#include "image/transform.h"
#include "lowdim/format.h"
#include "model/luminance.h"
#include "views/colours.h"
#include "views/layout.h"
#include "views/map_views.h"

namespace lowdim {
namespace {

constexpr int kFilterSide = 120;
constexpr int kPanelSide = 384;
constexpr int kMostEigenvaluePanels = 6;

float peak(const Image& image) {
  const ImageStatistics range = statistics(image);
  return std::max(-range.least, range.greatest);
}

std::string describe_windows(const MapSettings& settings) {
  const std::string windows =
      settings.foveation ? formatted("Scaling {}", settings.foveation->scaling)
                         : formatted("Window {}, stride {}", settings.window, settings.stride);
  return settings.scales == 1 ? windows
                              : formatted("{}, the finest of {} scales", windows, settings.scales);
}

}  // namespace

Drawing draw_filter(const FilterBank& bank, int index, int side) {
  Image filter(bank.size, bank.size);
  std::ranges::copy(bank.filter(index), filter.values.begin());
  return {signed_colours(filter, peak(filter)), {side, side}};
}

Drawing draw_filters(const Compute& compute, const FilterBank& bank, int side, int columns) {
  const std::vector<Image> spectra = amplitude_spectra(compute, bank, side);
  std::vector<Drawing> panels;
  for (int i = 0; i < bank.count; ++i) {
    const Drawing both =
        stacked({draw_filter(bank, i, side), heat_colours(spectra[i], 0, peak(spectra[i]))});
    panels.push_back(side < kFilterSide
                         ? both
                         : captioned(both, formatted("energy {:.2g}", energy(bank.filter(i)))));
  }
  return grid(panels, columns);
}

Drawing draw_bank(const FilterBank& bank) {
  const Compute compute(1);
  const int columns = bank.count > 8 && bank.count <= 12 ? 6 : 8;
  return stacked(
      {heading(formatted("{0} filters of {1}×{1} taps", bank.count, bank.size)),
       caption("Below each is its amplitude spectrum, with zero frequency at the centre."),
       draw_filters(compute, bank, kFilterSide, columns)});
}

Drawing draw_map(const Machine& machine, const Map& map) {
  Compute& compute = machine.compute();
  const CovarianceMap& model = map.model();
  const MapSource& source = model.source;
  const std::vector<Image> eigenvalues = eigenvalue_images(compute, model);
  const int order = static_cast<int>(eigenvalues.size());
  const Drawing dimensionality =
      fitted(heat_colours(local_dimensionality(eigenvalues), 1, static_cast<float>(order - 1)),
             kPanelSide);
  const int side = std::max(dimensionality.size.width, dimensionality.size.height);
  const Image level = displayable(
      shrink_to_fit(luminance(model), std::max(eigenvalues[0].width, eigenvalues[0].height)),
      source.least + source.offset, source.greatest + source.offset);

  std::vector<Drawing> panels{
      captioned(fitted(level, side), "Luminance"),
      captioned(dimensionality, formatted("Dimensions beside it, 1 (dark) to {}", order - 1))};
  for (int i = 0; i < std::min(order, kMostEigenvaluePanels); ++i) {
    panels.push_back(captioned(fitted(log_heat_colours(eigenvalues[i], 1e-6F, 1), side),
                               formatted("Eigenvalue {}", i + 1)));
  }
  return stacked(
      {heading(formatted("The {}{} map of a {}×{} image", model.banks.second ? "two-layer " : "",
                         kStatisticNames[static_cast<int>(model.settings.statistic)], source.width,
                         source.height)),
       caption(
           formatted("{}, {} measurements. Eigenvalues run from 1e-6 (dark) to 1, on a log scale.",
                     describe_windows(model.settings), model.measurements())),
       grid(panels, order <= 4 ? 3 : 4)});
}

Drawing draw_synthesis(const Image& original, const Image& synthesis) {
  const ImageStatistics range = statistics(original);
  const auto shown = [&](const Image& image) {
    return fitted(displayable(image, range.least, range.greatest), kPanelSide);
  };
  Image difference = synthesis;
  std::ranges::transform(synthesis.values, original.values, difference.values.begin(),
                         std::minus());
  const float limit = (range.greatest - range.least) / 4;
  return beside({captioned(shown(original), "Original"),
                 captioned(shown(synthesis), "Synthesized from its map alone"),
                 captioned(fitted(signed_colours(to_grey(difference), limit), kPanelSide),
                           formatted("Difference: {:.2g}% error",
                                     100 * relative_error(synthesis, original)))});
}

Drawing draw_mismatch(const Machine& machine, const Image& image, const Map& map) {
  Compute& compute = machine.compute();
  const CovarianceMap& target = map.model();
  const Image windows = on_cells(
      target,
      mismatch_by_window(compute, matrices_like(compute, image, target)[0], target.matrices));
  const Image shown = displayable(image, map);
  const Drawing heat = fitted(log_heat_colours(windows, 1e-4F, 1e-1F), 2 * kPanelSide);
  return stacked({heading("Where the map is unmatched"),
                  caption(formatted("Each window's mismatch, from 1e-4 (dark) to 0.1 on a log "
                                    "scale. The worst is {:.2g}.",
                                    peak(windows))),
                  beside({fitted(shown, std::max(heat.size.width, heat.size.height)), heat})});
}

}  // namespace lowdim
