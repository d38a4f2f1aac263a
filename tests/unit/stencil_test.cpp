#include "compute/stencil.h"

#include <doctest/doctest.h>

#include "samples.h"

namespace lowdim::test {

TEST_CASE("a stencil filters mirrored grids of any size, and touches nothing between them") {
  constexpr double kSide = -0.7;
  constexpr double kTaps[] = {kSide, 1 - 2 * kSide, kSide};
  for (const Simd& simd : available_simd()) {
    Compute compute(2, simd.name);
    for (const auto& [rows, columns] : {std::pair{1, 1}, {1, 21}, {19, 1}, {2, 2}, {37, 131}}) {
      INFO(rows, " by ", columns, " on ", std::string(simd.name));
      const std::ptrdiff_t pitch = rows * columns + 3;
      const std::vector<float> x = normal(2 * pitch, 1);
      std::vector<double> filtered(x.size());
      double product = 0;
      for (int grid = 0; grid < 2; ++grid) {
        for (int cell = 0; cell < rows * columns; ++cell) {
          const std::ptrdiff_t at = grid * pitch + cell;
          for (int tap = 0; tap < 9; ++tap) {
            const int row = std::clamp(cell / columns + tap / 3 - 1, 0, rows - 1);
            const int column = std::clamp(cell % columns + tap % 3 - 1, 0, columns - 1);
            filtered[at] +=
                kTaps[tap / 3] * kTaps[tap % 3] * x[grid * pitch + (row * columns + column)];
          }
          product += (1 + grid) * x[at] * filtered[at];
        }
      }
      Stencil stencil(compute, {rows, columns, pitch, {1, 2}}, kSide);
      std::vector<float> result(x.size());
      CHECK(stencil.apply(x.data(), result.data()) ==
            doctest::Approx(product).scale(0).epsilon(1e-5));
      CHECK(worst_error(result, filtered) < 1e-6);
      stencil.add(x.data(), -3, result.data());
      for (double& value : filtered) value *= -2;
      CHECK(worst_error(result, filtered) < 1e-6);
    }
  }
}

}  // namespace lowdim::test
