#include "texture/straight_lines.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "texture/periodic_filters.h"

namespace lowdim {
namespace {

using Row = Eigen::Map<const Eigen::ArrayXf>;

constexpr int kDirections = 72;
constexpr int kLengths[] = {4, 8, 16, 32};

// Of the detail with itself, moved. Textures without lines stay under this.
constexpr double kLeastCorrelation = 0.1;

// Of the source's. Its straight lines differ in slope, as in perspective, and a sample that is
// allowed as much change spends it on bends.
constexpr double kAllowedChange = 0.85;

// A large source is searched on about this many rows.
constexpr int kMostRows = 512;

// Of a source, which does not repeat, so its border is left out. `y` is not negative.
LineShift measure_shift(std::span<const float> detail, Size size, int x, int y,
                        double& correlation) {
  const int length = size.width - 2 - std::abs(x);
  double change = 0;
  double energy = 1e-30;
  double count = 0;
  for (std::ptrdiff_t row = 1; row + y < size.height - 1; row += 1 + size.height / kMostRows) {
    const Row here(&detail[row * size.width + 1 + std::max(0, -x)], length);
    const Row there(here.data() + std::ptrdiff_t{y} * size.width + x, length);
    change += (there - here).square().sum();
    energy += (there.square() + here.square()).sum();
    count += length;
  }
  correlation = 1 - change / energy;
  return {x, y, kAllowedChange * change / count, std::pow(count / (change + 0.2 * energy), 2)};
}

}  // namespace

std::vector<LineShift> find_line_shifts(std::span<const float> pixels, Size size) {
  std::vector<float> detail(pixels.size());
  add_laplacian(pixels, size, detail);
  struct Direction {
    std::vector<LineShift> shifts;
    double score = 0;
  };
  std::vector<Direction> directions(kDirections);
  for (int index = 0; index < kDirections; ++index) {
    const double angle = std::numbers::pi * index / kDirections;
    // A line is alike at every length, which a lattice is not.
    for (const int length : kLengths) {
      if (3 * length > std::min(size.width, size.height)) break;
      double correlation = 0;
      const LineShift shift =
          measure_shift(detail, size, static_cast<int>(std::lround(length * std::cos(angle))),
                        static_cast<int>(std::lround(length * std::sin(angle))), correlation);
      if (correlation < kLeastCorrelation) break;
      directions[index].shifts.push_back(shift);
      directions[index].score += correlation;
    }
  }
  // Each direction that beats all within 15° of it.
  std::vector<LineShift> shifts;
  for (int index = 0; index < kDirections; ++index) {
    bool best = directions[index].shifts.size() > 1;
    for (int step = 1; step <= kDirections / 12; ++step) {
      best &=
          directions[index].score > directions[(index + step) % kDirections].score &&
          directions[index].score >= directions[(index + kDirections - step) % kDirections].score;
    }
    if (best)
      shifts.insert(shifts.end(), directions[index].shifts.begin(), directions[index].shifts.end());
  }
  return shifts;
}

double add_line_gradient(std::span<const LineShift> shifts, double weight,
                         std::span<const float> pixels, Size size, std::span<float> gradient) {
  if (shifts.empty()) return 0;
  const auto count = static_cast<double>(size.width) * size.height;
  std::vector<float> detail(static_cast<std::size_t>(count));
  std::vector<float> slopes(detail.size());
  std::vector<float> difference;
  add_laplacian(pixels, size, detail);
  double loss = 0;
  for (const LineShift& shift : shifts) {
    difference = detail;
    add_shifted(detail, size, shift.x, shift.y, -1, difference);
    double sum = 0;
    for (std::ptrdiff_t row = 0; row < size.height; ++row)
      sum += Row(&difference[row * size.width], size.width).square().sum();
    const double excess = sum / count - shift.change;
    if (excess <= 0) continue;
    loss += weight * shift.weight * excess * excess;
    const auto slope = static_cast<float>(4 * weight * shift.weight * excess / count);
    add_shifted(difference, size, 0, 0, slope, slopes);
    add_shifted(difference, size, -shift.x, -shift.y, -slope, slopes);
  }
  add_laplacian(slopes, size, gradient);
  return loss;
}

}  // namespace lowdim
