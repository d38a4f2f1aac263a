#include "compute/stencil.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/stencil.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// The rows are filtered as one long line, and then their ends are put right.
void filter_rows(const float* x, int rows, int columns, float side, float* result) {
  const int count = rows * columns;
  for (int at = 1; at < count - 1; at += kLanes) {
    const int left = count - 1 - at;
    const Vec neighbours = load_at_most(x + at - 1, left) + load_at_most(x + at + 1, left);
    store(hn::MulAdd(splat(side), neighbours, splat(1 - 2 * side) * load_at_most(x + at, left)),
          result + at);
  }
  const int inwards = std::min(1, columns - 1);
  for (int first = 0, last = columns - 1; first < count; first += columns, last += columns) {
    result[first] = x[first] + side * (x[first + inwards] - x[first]);
    result[last] = x[last] + side * (x[last - inwards] - x[last]);
  }
}

// `lines` holds the band, a row above and below it, and a vector more.
double filter_band(const Stencil::Band band, float side, float gain, bool add, float* lines) {
  const int columns = band.columns;
  const int count = band.rows * columns;
  float* middle = lines + columns;
  const int before = band.has_above ? columns : 0;
  filter_rows(band.x - before, band.rows + (band.has_above ? 1 : 0) + (band.has_below ? 1 : 0),
              columns, side, middle - before);
  if (!band.has_above) std::copy_n(middle, columns, lines);
  if (!band.has_below) std::copy_n(middle + count - columns, columns, middle + count);
  store(zero(), middle + count + columns);

  Vec product = zero();
  for (int at = 0; at < count; at += kLanes) {
    const int left = count - at;
    const Vec x = load_at_most(band.x + at, left);
    const Vec filtered = hn::MulAdd(splat(side), load(lines + at) + load(middle + columns + at),
                                    splat(1 - 2 * side) * load(middle + at));
    product = hn::MulAdd(x, filtered, product);
    const Vec old = add ? load_at_most(band.result + at, left) : zero();
    store_at_most(hn::MulAdd(splat(gain), filtered, old), left, band.result + at);
  }
  return sum_lanes(product);
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {

// Each band filters two rows more than its own, and fits the first-level cache if it can.
Stencil::Stencil(Compute& compute, Grids grids, double side)
    : compute_(compute),
      grids_(std::move(grids)),
      side_(static_cast<float>(side)),
      band_rows_(std::max(16, 2048 / grids_.columns)) {}

double Stencil::run(const float* x, double gain, bool add, float* result) {
  const auto kernel = LOWDIM_KERNEL(compute_, filter_band);
  const int count = static_cast<int>(grids_.weights.size());
  const std::size_t lines = std::size_t{1} * (band_rows_ + 2) * grids_.columns + kMaxLanes;
  return compute_.sum(
      ceil_div(grids_.rows, band_rows_) * count, lines, [&](int task, float* scratch) {
        const int first = task / count * band_rows_;
        const int end = std::min(grids_.rows, first + band_rows_);
        const std::ptrdiff_t at =
            task % count * grids_.pitch + std::ptrdiff_t{first} * grids_.columns;
        return grids_.weights[task % count] * kernel({x + at, result + at, end - first,
                                                      grids_.columns, first > 0, end < grids_.rows},
                                                     side_, static_cast<float>(gain), add, scratch);
      });
}

}  // namespace lowdim
#endif
