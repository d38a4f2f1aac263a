#include "compute/correlator.h"

#include <algorithm>

#include "compute/direct_correlation.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/correlator.cpp"
#include <hwy/foreach_target.h>

#include "compute/tile_fft-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

using Plan = Correlator::Plan;
using Piece = Tiling::Piece;

template <class Change>
HWY_INLINE PiecePair pieces_of(const Plan& plan, int tile, const Change& change) {
  return {change(plan.tiling.pieces[2 * tile]), change(plan.tiling.pieces[2 * tile + 1])};
}

PiecePair output_pieces(const Plan& plan, int tile, int kernel) {
  return pieces_of(plan, tile, [&](Piece piece) {
    piece.plane = piece.plane * plan.shape.kernels + kernel;
    return piece;
  });
}

void store_spectrum(const Plan& plan, const Planes& planes, const PiecePair& pair, float* spectrum,
                    float* work) {
  const TileFft fft(plan.down, plan.across, work);
  fft.forward(planes, pair, nullptr, [&](int index, const float* line) LOWDIM_LAMBDA {
    std::copy_n(line, fft.line_floats(), spectrum + index * fft.line_floats());
  });
}

void transform_kernel(Plan& plan, const Planes& kernels, int kernel, float* scratch) {
  store_spectrum(plan, kernels, {{kernel, 0, kernels.rows(), 0, kernels.strips()}, {}},
                 &plan.kernel_spectra[kernel * plan.spectrum_floats()], scratch);
}

// The tile is filled as far as there is input, which spares copying it to pad it.
void transform_input(const Plan& plan, int tile, const Planes& input, float* spectrum,
                     float* work) {
  const PiecePair pair = pieces_of(plan, tile, [&](Piece piece) {
    if (piece.rows == 0) return piece;
    piece.rows = std::min(plan.down.size(), input.rows() - piece.first_row);
    piece.strips = std::min<int>(
        piece.strips + ceil_div(plan.shape.kernel - 1, kLanes),
        std::min<int>(plan.across.size() / kLanes, input.strips() - piece.first_strip));
    return piece;
  });
  store_spectrum(plan, input, pair, spectrum, work);
}

void correlate_tile(const Plan& plan, int tile, int first_kernel, int end_kernel,
                    const Planes& input, Planes& output, float* scratch) {
  float* spectrum = scratch + plan.work_floats();
  transform_input(plan, tile, input, spectrum, scratch);
  const TileFft fft(plan.down, plan.across, scratch);
  const std::ptrdiff_t floats = fft.line_floats();
  for (int kernel = first_kernel; kernel < end_kernel; ++kernel) {
    const float* factors = &plan.kernel_spectra[kernel * plan.spectrum_floats()];
    const auto product = [&](int index) LOWDIM_LAMBDA {
      multiply_lines<true>(factors + index * floats, spectrum + index * floats, floats, false,
                           fft.spare_line());
      return fft.spare_line();
    };
    fft.inverse(factors, product, output_pieces(plan, tile, kernel), output);
  }
}

// Each piece's share of the input's gradient, which overlaps its neighbours', into its own plane.
void convolve_tile(const Plan& plan, int tile, const Planes& weights, Planes& shares,
                   float* scratch) {
  float* sum = scratch + plan.work_floats();
  const TileFft fft(plan.down, plan.across, scratch);
  const std::ptrdiff_t floats = fft.line_floats();
  for (int kernel = 0; kernel < plan.shape.kernels; ++kernel) {
    const float* factors = &plan.kernel_spectra[kernel * plan.spectrum_floats()];
    fft.forward(weights, output_pieces(plan, tile, kernel), factors,
                [&](int index, const float* line) LOWDIM_LAMBDA {
                  multiply_lines<false>(factors + index * floats, line, floats, kernel > 0,
                                        sum + index * floats);
                });
  }
  const auto whole = [&](int plane) { return Piece{plane, 0, shares.rows(), 0, shares.strips()}; };
  fft.inverse(
      nullptr, [&](int index) { return sum + index * floats; },
      {whole(2 * tile), whole(2 * tile + 1)}, shares);
}

// Overlap-add, for the rows from one row of pieces up to the next.
void add_shares(const Plan& plan, const Planes& shares, int band, Planes& gradient) {
  const Tiling& tiling = plan.tiling;
  const int first_piece = band * tiling.pieces_across;
  const Piece& own = tiling.pieces[first_piece];
  const int reach = plan.shape.kernel - 1;
  const int end_row =
      (band + 1) % tiling.pieces_down == 0 ? gradient.rows() : own.first_row + own.rows;
  int covered_strips = 0;
  for (int row_of_pieces = band; row_of_pieces >= band - band % tiling.pieces_down;
       --row_of_pieces) {
    for (int j = 0; j < tiling.pieces_across; ++j) {
      const int index = row_of_pieces * tiling.pieces_across + j;
      const Piece& piece = tiling.pieces[index];
      const int rows = std::min(end_row, piece.first_row + piece.rows + reach) - own.first_row;
      if (rows <= 0) return;
      const int strips = std::min({piece.strips + ceil_div(reach, kLanes), shares.strips(),
                                   gradient.strips() - piece.first_strip});
      for (int strip = 0; strip < strips; ++strip) {
        const float* from = shares.strip(index, strip, own.first_row - piece.first_row);
        float* to = gradient.strip(own.plane, piece.first_strip + strip, own.first_row);
        const bool add = piece.first_strip + strip < covered_strips;
        for (std::ptrdiff_t at = 0; at < rows * kLanes; at += kLanes) {
          store(add ? load(to + at) + load(from + at) : load(from + at), to + at);
        }
      }
      covered_strips = std::max(covered_strips, piece.first_strip + strips);
    }
  }
}

// The same correlation with the weights in the kernel's place, summed over some tiles. Its real
// part is the sum over both pieces: Re conj(w₁ + i·w₂)(x₁ + i·x₂) = w₁x₁ + w₂x₂.
void correlate_with_weights(const Plan& plan, int first_tile, int end_tile, int kernel,
                            const float* input_spectra, const Planes& weights, Planes& gradients,
                            int plane, float* scratch) {
  float* sum = scratch + plan.work_floats();
  const TileFft fft(plan.down, plan.across, scratch);
  const std::ptrdiff_t floats = fft.line_floats();
  for (int tile = first_tile; tile < end_tile; ++tile) {
    const float* spectrum = input_spectra + tile * plan.spectrum_floats();
    fft.forward(weights, output_pieces(plan, tile, kernel), spectrum,
                [&](int index, const float* line) LOWDIM_LAMBDA {
                  multiply_lines<true>(line, spectrum + index * floats, floats, tile > first_tile,
                                       sum + index * floats);
                });
  }
  fft.inverse(
      nullptr, [&](int index) { return sum + index * floats; },
      {{plane, 0, gradients.rows(), 0, gradients.strips()}, {}}, gradients);
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

// Tiles whose products are summed before one transform back.
constexpr int kTilesInSum = 8;

Correlator::Plan make_plan(const Compute& compute, const Correlator::Shape& shape) {
  const Tiling tiling(shape, compute.lanes());
  return {shape, tiling, Fft(compute, tiling.height), Fft(compute, tiling.width), {}};
}

}  // namespace

std::size_t Correlator::Plan::work_floats() const {
  return spectrum_floats() + std::size_t{5} * kMaxLanes * std::max(down.size(), across.size());
}

Correlator::Correlator(Compute& compute, const Shape& shape)
    : compute_(compute),
      plan_(make_plan(compute, shape)),
      kernels_(compute, shape.kernels, shape.kernel, shape.kernel) {}

void Correlator::set_kernels(std::span<const float> taps) {
  if (plan_.shape.kernel <= kLargestDirectKernel)
    return direct_taps_.assign(taps.begin(), taps.end());
  plan_.kernel_spectra.resize(plan_.spectrum_floats() * plan_.shape.kernels);
  const auto transform = LOWDIM_KERNEL(compute_, transform_kernel);
  const int size = plan_.shape.kernel;
  const float scale = 2 / static_cast<float>(plan_.spectrum_floats());
  compute_.for_each(kernels_.count(), plan_.scratch_floats(), [&](int kernel, float* scratch) {
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        kernels_.at(kernel, row, column) = scale * taps[(kernel * size + row) * size + column];
      }
    }
    transform(plan_, kernels_, kernel, scratch);
  });
}

void Correlator::apply(const Planes& input, Planes& output) const {
  if (!direct_taps_.empty()) {
    return correlate_directly(compute_, plan_.shape, direct_taps_, input, output);
  }
  const auto correlate = LOWDIM_KERNEL(compute_, correlate_tile);
  // Threads that would have no tile share its kernels.
  const int kernels = plan_.shape.kernels;
  const int parts = std::clamp(compute_.threads() / plan_.tiling.tiles(), 1, kernels);
  compute_.for_each(plan_.tiling.tiles() * parts, plan_.scratch_floats(),
                    [&](int task, float* scratch) {
                      const int part = task % parts;
                      correlate(plan_, task / parts, part * kernels / parts,
                                (part + 1) * kernels / parts, input, output, scratch);
                    });
}

void Correlator::input_gradient(const Planes& weights, Planes& gradient) {
  if (!direct_taps_.empty()) {
    return convolve_directly(compute_, plan_.shape, direct_taps_, weights, gradient);
  }
  const auto convolve = LOWDIM_KERNEL(compute_, convolve_tile);
  const auto add = LOWDIM_KERNEL(compute_, add_shares);
  const Tiling& tiling = plan_.tiling;
  if (!piece_gradients_) {
    piece_gradients_.emplace(compute_, 2 * tiling.tiles(), tiling.height, tiling.width);
  }
  compute_.for_each(tiling.tiles(), plan_.scratch_floats(), [&](int tile, float* scratch) {
    convolve(plan_, tile, weights, *piece_gradients_, scratch);
  });
  compute_.for_each(plan_.shape.inputs * tiling.pieces_down, 0, [&](int band, float* /*scratch*/) {
    add(plan_, *piece_gradients_, band, gradient);
  });
}

void Correlator::kernel_gradient(const Planes& input, const Planes& weights,
                                 std::span<float> gradient) {
  const auto transform = LOWDIM_KERNEL(compute_, transform_input);
  const auto correlate = LOWDIM_KERNEL(compute_, correlate_with_weights);
  const int tiles = plan_.tiling.tiles();
  const int sums = round_up(ceil_div(tiles, kTilesInSum), std::min(tiles, 2));
  const int kernels = plan_.shape.kernels;
  const int size = plan_.shape.kernel;
  if (!kernel_gradients_) kernel_gradients_.emplace(compute_, sums * kernels, size, size);
  input_spectra_.resize(tiles * plan_.spectrum_floats());

  compute_.for_each(tiles, plan_.scratch_floats(), [&](int tile, float* scratch) {
    transform(plan_, tile, input, &input_spectra_[tile * plan_.spectrum_floats()], scratch);
  });
  compute_.for_each(sums * kernels, plan_.scratch_floats(), [&](int task, float* scratch) {
    const int sum = task / kernels;
    correlate(plan_, sum * tiles / sums, (sum + 1) * tiles / sums, task % kernels,
              input_spectra_.data(), weights, *kernel_gradients_, task, scratch);
  });
  const float scale = 2 / static_cast<float>(plan_.spectrum_floats());
  compute_.for_each(kernels, 0, [&](int kernel, float* /*scratch*/) {
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        float total = 0;
        for (int sum = 0; sum < sums; ++sum) {
          total += kernel_gradients_->at(sum * kernels + kernel, row, column);
        }
        gradient[(kernel * size + row) * size + column] = scale * total;
      }
    }
  });
}

}  // namespace lowdim
#endif
