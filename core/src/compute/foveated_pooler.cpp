#include "compute/foveated_pooler.h"

#include <algorithm>
#include <functional>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/foveated_pooler.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

using Plan = FoveatedPlan;
using Shape = FoveatedPooler::Shape;
inline constexpr int kOrder = Plan::kOrder;
inline constexpr int kNodes = Plan::kNodes;
inline constexpr int kTile = Plan::kTile;

// to(i) = Σ_k weight(i, k) · from(k), or += that, for rows of `floats`. `count` is a multiple of
// four.
template <bool kAdd, class To, class Weight, class From>
HWY_INLINE void mix_rows(int count, int depth, int floats, const To& to, const Weight& weight,
                         const From& from) {
  for (int first = 0; first < count; first += 4) {
    for (int at = 0; at < floats; at += 2 * kLanes) {
      Vec sums[4][2];
      LOWDIM_UNROLLED for (int i = 0; i < 8; ++i) {
        sums[i / 2][i % 2] = kAdd ? load(to(first + i / 2) + at + i % 2 * kLanes) : zero();
      }
      for (int k = 0; k < depth; ++k) {
        const Vec pair[2] = {load(from(k) + at), load(from(k) + at + kLanes)};
        LOWDIM_UNROLLED for (int i = 0; i < 8; ++i) {
          sums[i / 2][i % 2] =
              hn::MulAdd(splat(weight(first + i / 2, k)), pair[i % 2], sums[i / 2][i % 2]);
        }
      }
      LOWDIM_UNROLLED for (int i = 0; i < 8; ++i) {
        store(sums[i / 2][i % 2], to(first + i / 2) + at + i % 2 * kLanes);
      }
    }
  }
}

// One row of patches in a tile. On its way to the windows it is summed down to four lines, first
// with pixels in the lanes and then with entries, and each patch of those across to its nodes.
struct Band {
  Band(const Shape& pooled, const Plan& plan, const Plan::Tile& tile, int top_row, float* scratch)
      : shape(pooled),
        floats(pooled.floats(kLanes)),
        top(top_row),
        rows(std::min(tile.side, plan.height - top_row)),
        columns(std::min(kTile, plan.width - tile.left)),
        lagrange(plan.interpolation(tile.side)),
        by_entry(scratch),
        by_column(by_entry + kOrder * floats * kLanes),
        nodes(by_column + kOrder * kTile * floats),
        weights(nodes + kNodes * floats) {}

  float* line(int node, int entry) const { return by_entry + (entry * kOrder + node) * kLanes; }
  float* column(int node, int x) const { return by_column + (node * kTile + x) * floats; }

  const Shape& shape;
  int floats;
  int top;
  int rows;
  int columns;
  const float* lagrange;
  float* by_entry;   // [entry][line][lane], of one strip
  float* by_column;  // [line][column][entry]
  float* nodes;      // [node][entry], of one patch
  float* weights;    // [term][node], of one patch
};

void weigh_terms(const Plan::Region& region, const Plan::Patch& patch, float* weights) {
  const float* factors = region.factors.data() + patch.first_factor;
  for (int k = 0; k < patch.terms; ++k) {
    const Plan::Term term = region.terms[patch.first_term + k];
    LOWDIM_UNROLLED for (int at = 0; at < kNodes; at += kLanes) {
      store(load(factors + term.ring_factors * kNodes + at) *
                load(factors + term.spoke_factors * kNodes + at),
            weights + k * kNodes + at);
    }
  }
}

void sum_products_down(const Band& band, const Planes& responses, int strip) {
  const MatrixField::Shape& field = band.shape.field;
  const float* first = responses.strip(0, strip, band.top);
  const std::ptrdiff_t pitch = responses.plane_pitch();
  int entry = 0;
  for (int i = 0; i < field.order; ++i) {
    for (int j = i; j < (field.diagonal ? i + 1 : field.order); ++j, ++entry) {
      Vec sums[kOrder] = {zero(), zero(), zero(), zero()};
      for (int component = 0; component < band.shape.components; ++component) {
        const float* own = first + (component * field.order + i) * pitch;
        const float* other = own + (j - i) * pitch;
        for (int row = 0; row < band.rows; ++row) {
          const Vec product = load(own + row * kLanes) * load(other + row * kLanes);
          LOWDIM_UNROLLED for (int node = 0; node < kOrder; ++node) {
            sums[node] = hn::MulAdd(splat(band.lagrange[row * kOrder + node]), product, sums[node]);
          }
        }
      }
      LOWDIM_UNROLLED for (int node = 0; node < kOrder; ++node) {
        store(sums[node], band.line(node, entry));
      }
    }
  }
  std::fill(band.line(0, entry), band.line(0, band.floats), 0.0F);
}

// y ← G y, where G = Σ_line L_line(row) · G_line. `mixed` holds four rows of each response.
void mix_responses_down(const Band& band, Planes& responses, int strip, float* mixed) {
  const MatrixField::Shape& field = band.shape.field;
  const std::ptrdiff_t pitch = responses.plane_pitch();
  for (int component = 0; component < band.shape.components; ++component) {
    for (int row = 0; row < band.rows; row += 4) {
      float* y = responses.strip(component * field.order, strip, band.top + row);
      const int rows = std::min(4, band.rows - row);
      std::ptrdiff_t at[4];
      Vec lagrange[4][kOrder];
      LOWDIM_UNROLLED for (int n = 0; n < 4 * kOrder; ++n) {
        at[n / kOrder] = std::min(n / kOrder, rows - 1) * kLanes;
        lagrange[n / kOrder][n % kOrder] = splat(band.lagrange[row * kOrder + n]);
      }
      std::fill_n(mixed, field.order * 4 * kLanes, 0.0F);
      int entry = 0;
      for (int i = 0; i < field.order; ++i) {
        Vec own[4];
        Vec sums[4];
        LOWDIM_UNROLLED for (int r = 0; r < 4; ++r) {
          own[r] = load(y + i * pitch + at[r]);
          sums[r] = load(mixed + (i * 4 + r) * kLanes);
        }
        // On the diagonal only `sums` counts, since row i of `mixed` is not read again.
        for (int j = i; j < (field.diagonal ? i + 1 : field.order); ++j, ++entry) {
          Vec lines[kOrder];
          LOWDIM_UNROLLED for (int n = 0; n < kOrder; ++n) lines[n] = load(band.line(n, entry));
          LOWDIM_UNROLLED for (int r = 0; r < 4; ++r) {
            Vec slope = lagrange[r][0] * lines[0];
            LOWDIM_UNROLLED for (int n = 1; n < kOrder; ++n) {
              slope = hn::MulAdd(lagrange[r][n], lines[n], slope);
            }
            sums[r] = hn::MulAdd(slope, load(y + j * pitch + at[r]), sums[r]);
            float* other = mixed + (j * 4 + r) * kLanes;
            store(hn::MulAdd(slope, own[r], load(other)), other);
          }
        }
        LOWDIM_UNROLLED for (int r = 0; r < 4; ++r) {
          if (r < rows) store(sums[r], y + i * pitch + at[r]);
        }
      }
    }
  }
}

void pool_region(const Shape& shape, const Plan& plan, const Plan::Region& region,
                 const Planes& responses, float* slots, float* scratch) {
  std::fill_n(slots, region.windows.size() * shape.floats(kLanes), 0.0F);
  for (const Plan::Tile& tile : region.tiles) {
    const Plan::Patch* patch = &region.patches[tile.first_patch];
    for (int top = tile.top; top < std::min(plan.height, tile.top + kTile); top += tile.side) {
      const Band band(shape, plan, tile, top, scratch);
      const int floats = band.floats;
      for (int x = 0; x < band.columns; x += kLanes) {
        sum_products_down(band, responses, static_cast<int>((tile.left + x) / kLanes));
        for (int at = 0; at < kOrder * floats; at += kLanes) {
          transpose(band.line(at / floats, at % floats), kOrder * kLanes,
                    band.column(at / floats, x) + at % floats, floats);
        }
      }
      for (int left = 0; left < kTile; left += tile.side, ++patch) {
        if (patch->terms == 0) continue;
        for (int line = 0; line < kOrder; ++line) {
          mix_rows<false>(
              kOrder, std::min(tile.side, band.columns - left), floats,
              [&](int node) { return band.nodes + (line * kOrder + node) * floats; },
              [&](int node, int x) { return band.lagrange[x * kOrder + node]; },
              [&](int x) { return band.column(line, left + x); });
        }
        weigh_terms(region, *patch, band.weights);
        const Plan::Term* terms = &region.terms[patch->first_term];
        mix_rows<true>(
            patch->terms, kNodes, floats, [&](int k) { return slots + terms[k].slot * floats; },
            [&](int k, int node) { return band.weights[k * kNodes + node]; },
            [&](int node) { return band.nodes + node * floats; });
      }
    }
  }
}

void back_propagate_region(const Shape& shape, const Plan& plan, const Plan::Region& region,
                           const float* slots, Planes& responses, float* scratch) {
  for (const Plan::Tile& tile : region.tiles) {
    const Plan::Patch* patch = &region.patches[tile.first_patch];
    for (int top = tile.top; top < std::min(plan.height, tile.top + kTile); top += tile.side) {
      const Band band(shape, plan, tile, top, scratch);
      const int floats = band.floats;
      for (int left = 0; left < kTile; left += tile.side, ++patch) {
        weigh_terms(region, *patch, band.weights);
        const Plan::Term* terms = region.terms.data() + patch->first_term;
        mix_rows<false>(
            kNodes, patch->terms, floats, [&](int node) { return band.nodes + node * floats; },
            [&](int node, int k) { return band.weights[k * kNodes + node]; },
            [&](int k) { return slots + terms[k].slot * floats; });
        for (int line = 0; line < kOrder; ++line) {
          mix_rows<false>(
              tile.side, kOrder, floats, [&](int x) { return band.column(line, left + x); },
              [&](int x, int node) { return band.lagrange[x * kOrder + node]; },
              [&](int node) { return band.nodes + (line * kOrder + node) * floats; });
        }
      }
      for (int line = 0; line < kOrder; ++line) {
        std::fill(band.column(line, band.columns), band.column(line, kTile), 0.0F);
      }
      for (int x = 0; x < band.columns; x += kLanes) {
        for (int at = 0; at < kOrder * floats; at += kLanes) {
          transpose(band.column(at / floats, x) + at % floats, floats,
                    band.line(at / floats, at % floats), kOrder * kLanes);
        }
        mix_responses_down(band, responses, static_cast<int>((tile.left + x) / kLanes), band.nodes);
      }
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {

FoveatedPooler::FoveatedPooler(Compute& compute, const Shape& shape, FoveatedPlan plan)
    : compute_(compute),
      shape_(shape),
      plan_(std::move(plan)),
      floats_(shape.floats(compute.lanes())),
      scratch_floats_(floats_ * (4 * FoveatedPlan::kOrder * FoveatedPlan::kTile) +
                      std::size_t{FoveatedPlan::kNodes} * plan_.most_terms),
      of_slots_(floats_ * plan_.slots),
      of_windows_(floats_ * (shape.field.cells() + 1)) {}

// A window has its own sums and some four slots, and a region has at least a hundred slots.
double FoveatedPooler::bytes(const MatrixField::Shape& field, const Foveation& foveation, int width,
                             int height) {
  const double sums = 5.0 * field.cells() + 100.0 * width * height / (64 * 64);
  return FoveatedPlan::bytes(foveation, width, height) +
         sizeof(float) * sums * Shape{field}.floats(kMaxLanes);
}

void FoveatedPooler::pool(const Planes& responses, MatrixField& moments) {
  const auto kernel = LOWDIM_KERNEL(compute_, pool_region);
  compute_.for_each(
      static_cast<int>(plan_.regions.size()), scratch_floats_, [&](int task, float* scratch) {
        const FoveatedPlan::Region& region = plan_.regions[task];
        kernel(shape_, plan_, region, responses, &of_slots_[floats_ * region.first_slot], scratch);
      });
  std::ranges::fill(of_windows_, 0.0F);
  const float* slot = of_slots_.data();
  for (const FoveatedPlan::Region& region : plan_.regions) {
    for (const int window : region.windows) {
      float* sums = &of_windows_[floats_ * window];
      std::transform(slot, slot + floats_, sums, sums, std::plus());
      slot += floats_;
    }
  }
  sum_over_cells(compute_, shape_.field, 64, 0, [&](int first, int end, float* /*scratch*/) {
    for (int entry = 0; entry < shape_.field.entries(); ++entry) {
      for (int window = first; window < end; ++window) {
        moments.plane(entry)[window] = plan_.norms[window] * of_windows_[floats_ * window + entry];
      }
    }
    return 0.0;
  });
}

void FoveatedPooler::back_propagate(const MatrixField& gradient, Planes& responses) {
  sum_over_cells(compute_, shape_.field, 64, 0, [&](int first, int end, float* /*scratch*/) {
    for (int entry = 0; entry < shape_.field.entries(); ++entry) {
      for (int window = first; window < end; ++window) {
        of_windows_[floats_ * window + entry] =
            2 * plan_.norms[window] * gradient.plane(entry)[window];
      }
    }
    return 0.0;
  });
  std::fill_n(&of_windows_[floats_ * shape_.field.cells()], floats_, 0.0F);
  const auto kernel = LOWDIM_KERNEL(compute_, back_propagate_region);
  compute_.for_each(static_cast<int>(plan_.regions.size()), scratch_floats_,
                    [&](int task, float* scratch) {
                      const FoveatedPlan::Region& region = plan_.regions[task];
                      float* slots = &of_slots_[floats_ * region.first_slot];
                      for (float* slot = slots; const int window : region.windows) {
                        slot = std::copy_n(&of_windows_[floats_ * window], floats_, slot);
                      }
                      kernel(shape_, plan_, region, slots, responses, scratch);
                    });
}

}  // namespace lowdim
#endif
