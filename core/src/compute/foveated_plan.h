#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compute/floats.h"
#include "compute/foveated_windows.h"

namespace lowdim {

// The weights of foveated windows, in the form that FoveatedPooler sums them in.
//
// A pixel lies in some fifty windows, which are smooth. So the image is cut into square patches,
// and over a patch each window is taken as the cubic through its weights at 4 × 4 nodes:
//
//   Σ_t w(t) p(t) = Σ_nodes w(node) · Σ_t L_node(t) p(t)
//
// for Lagrange's polynomials L. The inner sums serve all windows. Where windows are narrow, a patch
// is 4 × 4 and its nodes are its pixels.
struct FoveatedPlan {
  static constexpr int kOrder = 4;  // nodes along a side
  static constexpr int kNodes = kOrder * kOrder;
  static constexpr int kTile = kMaxLanes;  // the side of the largest patch

  // One window over one patch. Its weight at a node is its ring's factor times its spoke's.
  struct Term {
    int slot;
    std::uint16_t ring_factors;  // in kNodes, from the patch's first
    std::uint16_t spoke_factors;
  };

  struct Patch {
    int first_factor;
    int first_term;
    int terms;  // a multiple of four
  };

  // Its patches are of one size, and go row by row.
  struct Tile {
    int top;
    int left;
    int side;  // of a patch
    int first_patch;
  };

  // The tiles of one task, which sums into slots of its own so that no order depends on threads.
  struct Region {
    std::vector<Tile> tiles;
    std::vector<Patch> patches;
    std::vector<Term> terms;
    Floats factors;
    std::vector<int> windows;  // of each slot; slot 0 takes the terms that pad a patch
    std::size_t first_slot = 0;
  };

  FoveatedPlan(const Foveation& foveation, int image_width, int image_height);

  // About what one takes.
  static double bytes(const Foveation& foveation, int width, int height);

  // L as [pixel][node], along a side of 4, 8 or 16.
  const float* interpolation(int side) const { return lagrange[side / 8].data(); }

  int width;
  int height;
  std::array<std::array<float, kTile * kOrder>, 3> lagrange{};
  std::vector<Region> regions;
  std::size_t slots = 0;
  int most_terms = 0;        // of a patch
  std::vector<float> norms;  // 1 / Σ_t w(t), of each window
};

}  // namespace lowdim
