#include <doctest/doctest.h>

#include <complex>
#include <numbers>

#include "compute/square_fft.h"
#include "samples.h"

namespace lowdim::test {

TEST_CASE("a square's transform and its adjoint are the sums that define them") {
  for (const Simd& simd : available_simd()) {
    const Compute compute(1, simd.name);
    for (const auto& [side, grid] :
         {std::pair{1, 2}, {3, 5}, {7, 9}, {20, 40}, {20, 80}, {13, 54}, {5, 75}, {4, 128}}) {
      INFO(std::string(simd.name), " ", side, " on ", grid);
      const SquareFft fft(compute, side, grid);
      const std::vector<float> square = normal(std::size_t{1} * side * side, 1);
      const std::vector<float> weights = normal(std::size_t{2} * fft.bins(), 2);
      std::vector<double> spectrum(weights.size());
      std::vector<double> adjoint(square.size());
      for (int bin = 0; bin < fft.bins(); ++bin) {
        for (int t = 0; t < side * side; ++t) {
          const int turns = bin / fft.half() * (t % side) + bin % fft.half() * (t / side);
          const std::complex wave = std::polar(1.0, -2 * std::numbers::pi * turns / grid);
          spectrum[bin] += square[t] * wave.real();
          spectrum[fft.bins() + bin] += square[t] * wave.imag();
          adjoint[t] += weights[bin] * wave.real() + weights[fft.bins() + bin] * wave.imag();
        }
      }
      Floats scratch(fft.scratch_floats());
      std::vector<float> result(spectrum.size());
      fft.forward(square.data(), result.data(), scratch.data());
      CHECK(worst_error(result, spectrum) < 2e-6);
      result.resize(square.size());
      fft.adjoint(weights.data(), result.data(), scratch.data());
      CHECK(worst_error(result, adjoint) < 2e-6);
    }
  }
}

}  // namespace lowdim::test
