#pragma once

#include <vector>

namespace lowdim {

// Cuts a correlation's outputs into pieces whose inputs fit one two-dimensional transform. The
// kernels are real, so two pieces share a tile, as its real and its imaginary part.
//
// It does not depend on the number of threads, and so neither does any rounding.
struct Tiling {
  struct Shape {
    int inputs;   // planes, each of which meets every kernel
    int kernels;  // the outputs are [input][kernel]
    int kernel;   // taps a side
    int rows;     // of the outputs
    int columns;
  };

  // Of the outputs of one input. An empty one pads an odd count.
  struct Piece {
    int plane = 0;
    int first_row = 0;
    int rows = 0;
    int first_strip = 0;
    int strips = 0;
  };

  // Chooses the transform's size that costs least.
  Tiling(const Shape& shape, int lanes);

  int tiles() const { return static_cast<int>(pieces.size() / 2); }

  int height = 0;  // of the transform
  int width = 0;
  int pieces_down = 0;
  int pieces_across = 0;
  std::vector<Piece> pieces;  // [input][down][across]
};

}  // namespace lowdim
