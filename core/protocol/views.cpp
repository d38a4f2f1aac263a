#include "protocol/views.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "image/noise.h"
#include "views/colours.h"
#include "views/histogram.h"

namespace lowdim::engine {

Image for_display(const Image& image, const MapSource& source) {
  return displayable(image, source.least, source.greatest);
}

Image filter_picture(const FilterBank& bank, int index) {
  Image picture(bank.size, bank.size);
  const auto [least, greatest] = std::ranges::minmax(bank.filter(index));
  const float peak = std::max(-least, greatest);
  std::ranges::transform(bank.filter(index), picture.values.begin(),
                         [&](float tap) { return peak > 0 ? tap / peak : 0; });
  return picture;
}

void show_difference(const Image& image, const Image& other, const std::string& name,
                     Snapshot& snapshot) {
  Image picture = to_grey(difference(image, other));
  const ImageStatistics moments = statistics(picture);
  const auto limit = static_cast<float>(3 * std::hypot(moments.mean, moments.deviation));
  for (float& value : picture.values) value = limit > 0 ? value / limit : 0;
  snapshot.pictures[name] = std::move(picture);
  snapshot.numbers[name + "_limit"] = limit;
}

MapWindow show_window(const CovarianceMap& map, double x, double y, Snapshot& snapshot) {
  MapWindow window = window_at(map, static_cast<int>(y * map.source.height),
                               static_cast<int>(x * map.source.width));
  const Rectangle& area = window.area;
  const int sides[] = {area.left, area.top, area.width, area.height};
  snapshot.series["window"].assign(std::begin(sides), std::end(sides));
  snapshot.series["matrix"] = window.matrix.values;
  snapshot.series["eigenvalues"] = window.eigenvalues;
  return window;
}

void show_ellipses(Image covariances, const CovarianceMap& map, Snapshot& snapshot) {
  std::vector<float> traces(covariances.pixels());
  std::ranges::transform(covariances.plane(0), covariances.plane(2), traces.begin(), std::plus());
  snapshot.numbers["ellipse_trace"] = quantile(std::move(traces), 0.9);
  snapshot.numbers["stride"] = map.cell_side();
  snapshot.pictures["ellipses"] = std::move(covariances);
}

void show_eigenvalue_histogram(const std::vector<Image>& eigenvalues, const std::string& name,
                               Snapshot& snapshot) {
  std::vector<float> logarithms;
  for (const Image& image : eigenvalues) {
    for (const float value : image.values) logarithms.push_back(std::log10(value));
  }
  snapshot.series[name] = histogram(logarithms, -8, 1, 90);
  const std::vector<float>& shares = snapshot.series[name];
  snapshot.numbers[name + "_zeros"] =
      std::max(0.0, 1 - std::accumulate(shares.begin(), shares.end(), 0.0));
}

}  // namespace lowdim::engine
