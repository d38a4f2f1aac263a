#include "compute/foveated_plan.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace lowdim {
namespace {

constexpr int kOrder = FoveatedPlan::kOrder;
constexpr int kNodes = FoveatedPlan::kNodes;
constexpr int kTile = FoveatedPlan::kTile;
constexpr int kRegion = 4 * kTile;

// A patch is at most this many of its windows' lesser σ wide, and a window ends where its weight
// has fallen this low. Together they keep a photograph's map within a mismatch of 0.001 of the
// definition.
constexpr double kWidestPatch = 2.5;
constexpr double kLeastWeight = 2e-4;

// The nodes of Gauss's rule for sums over `side` pixels, from the first pixel. They are the roots
// of the discrete Chebyshev polynomial t⁴ − b t² + c.
std::array<double, kOrder> nodes_along(int side) {
  const double n2 = side * side;
  const double b = (3 * n2 - 13) / 14;
  const double c = 3 * (n2 - 1) * (n2 - 9) / 560;
  const double outer = std::sqrt((b + std::sqrt(b * b - 4 * c)) / 2);
  const double inner = std::sqrt(c) / outer;
  const double middle = (side - 1) / 2.0;
  return {middle - outer, middle - inner, middle + inner, middle + outer};
}

void tabulate_lagrange(int side, std::span<float> table) {
  const std::array nodes = nodes_along(side);
  for (int at = 0; at < side * kOrder; ++at) {
    const int pixel = at / kOrder;
    const double own = nodes[at % kOrder];
    double value = 1;
    for (const double other : nodes) value *= other == own ? 1 : (pixel - other) / (own - other);
    table[at] = static_cast<float>(value);
  }
}

int patch_side(const Foveation& foveation, int spokes, int top, int left) {
  const auto gap = [](double from, int first) {
    return std::max({first - from, from - (first + kTile - 1), 0.0});
  };
  const double distance = std::hypot(gap(foveation.x, left), gap(foveation.y, top));
  const double widest = kWidestPatch * distance * 2 * std::numbers::pi / spokes;
  return widest >= 16 ? 16 : widest >= 8 ? 8 : 4;
}

// Adds patches to a region, and their weights to each window's sum.
class Planner {
 public:
  Planner(const FoveatedPlan& plan, const FoveatedWindows& windows)
      : plan_(plan),
        windows_(windows),
        reach_(std::sqrt(-2 * std::log(kLeastWeight))),
        slots_(windows.count()),
        sums_(windows.count()) {}

  const std::vector<double>& sums() const { return sums_; }

  void add_patch(FoveatedPlan::Region& region, int top, int left, int side) {
    const std::size_t first_factor = region.factors.size();
    const std::size_t first_term = region.terms.size();
    if (top < plan_.height && left < plan_.width) add_terms(region, top, left, side);
    if (region.terms.size() == first_term) region.factors.resize(first_factor);
    region.terms.resize(round_up(region.terms.size(), 4));
    region.patches.push_back({static_cast<int>(first_factor), static_cast<int>(first_term),
                              static_cast<int>(region.terms.size() - first_term)});
  }

  void finish(FoveatedPlan::Region& region) {
    for (const int window : std::span(region.windows).subspan(1)) slots_[window] = 0;
    region.terms.shrink_to_fit();
    region.factors.shrink_to_fit();
  }

 private:
  using AtNodes = std::array<double, kNodes>;

  // Σ_t L_node(t) over the pixels of a patch that lie in the image.
  AtNodes areas(int top, int left, int side) const {
    const auto along = [&](int node, int pixels) {
      double sum = 0;
      for (int t = 0; t < std::min(side, pixels); ++t) {
        sum += plan_.interpolation(side)[t * kOrder + node];
      }
      return sum;
    };
    AtNodes result;
    for (int node = 0; node < kNodes; ++node) {
      result[node] =
          along(node / kOrder, plan_.height - top) * along(node % kOrder, plan_.width - left);
    }
    return result;
  }

  static void add_factors(Floats& factors, const AtNodes& places, int centre, double period) {
    for (const double place : places) {
      const auto offset = static_cast<float>(std::remainder(place - centre, period));
      factors.push_back(offset * offset < 80 ? std::exp(-offset * offset / 2) : 0);  // no denormals
    }
  }

  void add_terms(FoveatedPlan::Region& region, int top, int left, int side) {
    const std::array nodes = nodes_along(side);
    const int turn = windows_.spokes();
    AtNodes rings;
    AtNodes spokes;
    for (int node = 0; node < kNodes; ++node) {
      const auto place = windows_.place(left + nodes[node % kOrder], top + nodes[node / kOrder]);
      rings[node] = place.ring;
      spokes[node] =
          node == 0 ? place.spoke : spokes[0] + std::remainder(place.spoke - spokes[0], turn);
    }
    // A ring holds more pixels than the one inside it, so a window's outer tail counts for more.
    const double growth = 2 * windows_.spacing();
    const auto [innermost, outermost] = std::ranges::minmax(rings);
    const auto [least_spoke, greatest_spoke] = std::ranges::minmax(spokes);
    const int first_ring =
        std::max(0, static_cast<int>(std::ceil(innermost - growth - std::hypot(reach_, growth))));
    const int ring_count = static_cast<int>(outermost + reach_) + 1 - first_ring;
    const int first_spoke = static_cast<int>(std::ceil(least_spoke - reach_));
    const int spoke_count =
        std::min(turn, static_cast<int>(greatest_spoke + reach_) + 1 - first_spoke);
    if (ring_count <= 0) return;

    const std::size_t first = region.factors.size();
    for (int i = 0; i < ring_count; ++i)
      add_factors(region.factors, rings, first_ring + i, INFINITY);
    for (int j = 0; j < spoke_count; ++j)
      add_factors(region.factors, spokes, first_spoke + j, turn);
    const AtNodes area = areas(top, left, side);
    for (int i = 0; i < ring_count; ++i) {
      const double least =
          kLeastWeight * std::exp(-growth * std::max(innermost - (first_ring + i), 0.0));
      for (int j = ring_count; j < ring_count + spoke_count; ++j) {
        const int window = windows_.index(first_ring + i, first_spoke + j - ring_count);
        if (window < 0) continue;
        const float* factors = &region.factors[first];
        float peak = 0;
        double sum = 0;
        for (int node = 0; node < kNodes; ++node) {
          const float weight = factors[i * kNodes + node] * factors[j * kNodes + node];
          peak = std::max(peak, weight);
          sum += weight * area[node];
        }
        if (peak < least) continue;
        sums_[window] += sum;
        if (slots_[window] == 0) {
          slots_[window] = static_cast<int>(region.windows.size());
          region.windows.push_back(window);
        }
        region.terms.push_back(
            {slots_[window], static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(j)});
      }
    }
  }

  const FoveatedPlan& plan_;
  const FoveatedWindows& windows_;
  double reach_;            // in σ
  std::vector<int> slots_;  // of each window, in this region
  std::vector<double> sums_;
};

}  // namespace

FoveatedPlan::FoveatedPlan(const Foveation& foveation, int image_width, int image_height)
    : width(image_width), height(image_height) {
  for (const int side : {4, 8, 16}) tabulate_lagrange(side, lagrange[side / 8]);
  const FoveatedWindows windows(foveation, width, height);
  Planner planner(*this, windows);
  const auto add_tile = [&](Region& region, int top, int left) {
    const int side = patch_side(foveation, windows.spokes(), top, left);
    region.tiles.push_back({top, left, side, static_cast<int>(region.patches.size())});
    for (int y = top; y < top + kTile; y += side) {
      for (int x = left; x < left + kTile; x += side) {
        planner.add_patch(region, y, x, side);
        most_terms = std::max(most_terms, region.patches.back().terms);
      }
    }
  };
  for (int top = 0; top < height; top += kRegion) {
    for (int left = 0; left < width; left += kRegion) {
      Region& region = regions.emplace_back();
      region.windows = {windows.count()};
      for (int x = left; x < std::min(width, left + kRegion); x += kTile) {
        for (int y = top; y < std::min(height, top + kRegion); y += kTile) add_tile(region, y, x);
      }
      planner.finish(region);
      region.first_slot = slots;
      slots += region.windows.size();
    }
  }
  for (const double sum : planner.sums()) norms.push_back(static_cast<float>(1 / sum));
}

// A patch has some twenty rows of factors and ninety terms. Patches of 4 × 4 reach as far from the
// fixation as windows are too narrow for those of 8 × 8, which reach twice as far.
double FoveatedPlan::bytes(const Foveation& foveation, int width, int height) {
  const double pixels = 1.0 * width * height;
  const double reach = kTile + 8 / kWidestPatch * 4.7 / foveation.scaling;
  const auto within = [&](double radius) {
    return std::min(pixels, std::numbers::pi * radius * radius);
  };
  const double patches = pixels / 256 + within(2 * reach) * 3 / 256 + within(reach) * 3 / 64;
  return patches * (20 * kNodes * sizeof(float) + 90 * sizeof(Term));
}

}  // namespace lowdim
