#include "lowdim/compute/correlator.h"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lowdim/compute/correlator.cpp"
#include <hwy/foreach_target.h>

#include "lowdim/compute/spectra-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

using Shape = Correlator::Shape;
using Band = Correlator::Band;
using Tile = Correlator::Tile;

void transform_kernels(const Fft& fft, const Planes& kernels, int plane, float* spectra,
                       float* scratch) {
  transform_strips(fft, kernels, {plane, 0, kernels.rows()}, {}, 0,
                   Spectra(spectra, kernels.count(), kernels.strips()), plane, scratch);
}

// Transforms all that a tile's outputs depend on, into scratch that follows a column of work.
Spectra transform_input(const Fft& fft, const Shape& shape, const Tile& tile, const Planes& input,
                        float* scratch) {
  const int before = ceil_div(shape.shift, kLanes);
  const int after = ceil_div(shape.kernel - 1 - shape.shift, kLanes);
  const Spectra spectra(scratch + column_floats(fft), shape.inputs, before + tile.strips + after);
  for (int i = 0; i < shape.inputs; ++i) {
    const auto rows = [&](const Band& band) {
      return Rows{band.group * shape.inputs + i, band.first_row - shape.shift,
                  band.rows > 0 ? band.rows + shape.kernel - 1 : 0};
    };
    transform_strips(fft, input, rows(tile.real), rows(tile.imaginary), tile.first_strip - before,
                     spectra, i, scratch);
  }
  return spectra;
}

Rows output_rows(const Shape& shape, const Band& band, int output) {
  return {band.group * shape.outputs + output, band.first_row, band.rows};
}

void correlate_tile(const Fft& fft, const Shape& shape, const Tile& tile, const float* kernels,
                    const Planes& input, Planes& output, float* scratch) {
  const Spectra signals = transform_input(fft, shape, tile, input, scratch);
  const RowCorrelation job{
      .signals = signals,
      .kernels = Spectra(const_cast<float*>(kernels), shape.outputs * shape.inputs,
                         ceil_div(shape.kernel, kLanes)),
      .inputs = shape.inputs,
      .outputs = shape.outputs,
      .taps = shape.kernel,
      .first_column = round_up(shape.shift, kLanes) - shape.shift,
      .strips = tile.strips,
      .columns = signals.row(fft.size(), 0),
      .column_pitch = column_floats(fft) + kMaxLanes};
  correlate_rows(job, fft);
  for (int o = 0; o < shape.outputs; ++o) {
    restore_strips(fft, job, o, output, output_rows(shape, tile.real, o),
                   output_rows(shape, tile.imaginary, o), tile.first_strip);
  }
}

// The same correlation with the weights in the kernels' place. Its real part is the sum over both
// bands: Re conj(w₁ + i·w₂)(x₁ + i·x₂) = w₁x₁ + w₂x₂.
void correlate_tile_with_weights(const Fft& fft, const Shape& shape, const Tile& tile,
                                 const Planes& input, const Planes& weights, Planes& gradient,
                                 float* scratch) {
  Tile wider = tile;  // whole vectors of taps reach one strip further
  ++wider.strips;
  const Spectra signals = transform_input(fft, shape, wider, input, scratch);
  const Spectra kernels(signals.row(fft.size(), 0), shape.outputs, tile.strips);
  for (int o = 0; o < shape.outputs; ++o) {
    transform_strips(fft, weights, output_rows(shape, tile.real, o),
                     output_rows(shape, tile.imaginary, o), tile.first_strip, kernels, o, scratch);
  }
  const RowCorrelation job{.signals = signals,
                           .kernels = kernels,
                           .inputs = 1,
                           .outputs = shape.outputs,
                           .taps = static_cast<int>(kernels.part_pitch),
                           .first_column = 0,
                           .strips = gradient.strips(),
                           .columns = kernels.row(fft.size(), 0),
                           .column_pitch = column_floats(fft) + kMaxLanes};
  correlate_rows(job, fft);
  for (int o = 0; o < shape.outputs; ++o) {
    restore_strips(fft, job, o, gradient, {o, 0, shape.kernel}, {}, 0);
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

// At this width a tile of four filters stays in a 1 MB cache.
constexpr int kTileColumns = 192;

int count_bands(const Correlator::Shape& shape, int transform_size) {
  return ceil_div(shape.rows, transform_size - shape.kernel + 1);
}

// The transform size that covers the rows at the least cost. Past about 128, a column and its
// twiddle factors no longer fit the first-level cache.
int choose_transform_size(const Correlator::Shape& shape) {
  const auto cost_of_sample = [&](int size) {
    double cycles = 4 + 1.6 * shape.kernel;  // the copies, and a transform's share of the taps
    for (const auto& [radix, pass] : {std::pair{4, 3.5}, {2, 3.0}, {3, 3.5}, {5, 5.5}}) {
      for (; size % radix == 0; size /= radix) cycles += pass;
    }
    return cycles;
  };
  int best_size = 0;
  double least_cost = std::numeric_limits<double>::infinity();
  for (int size = Fft::next_fast_size(shape.kernel + 1); size <= std::max(128, 4 * shape.kernel);
       size = Fft::next_fast_size(size + 1)) {
    const int pairs = ceil_div(shape.groups * count_bands(shape, size), 2);
    if (const double cost = cost_of_sample(size) * size * pairs; cost < least_cost) {
      least_cost = cost;
      best_size = size;
    }
  }
  return best_size;
}

std::vector<Correlator::Tile> cut_tiles(const Correlator::Shape& shape, int transform_size,
                                        int lanes) {
  std::vector<Correlator::Band> bands;
  const int band_rows = ceil_div(shape.rows, count_bands(shape, transform_size));
  for (int group = 0; group < shape.groups; ++group) {
    for (int row = 0; row < shape.rows; row += band_rows) {
      bands.push_back({group, row, std::min(band_rows, shape.rows - row)});
    }
  }
  bands.resize(round_up(bands.size(), 2));

  std::vector<Correlator::Tile> tiles;
  const int strips = ceil_div(shape.columns, lanes);
  const int panels = ceil_div(shape.columns, kTileColumns);
  for (std::size_t band = 0; band < bands.size(); band += 2) {
    for (int panel = 0; panel < panels; ++panel) {
      const int first = panel * strips / panels;
      const int end = (panel + 1) * strips / panels;
      tiles.push_back({bands[band], bands[band + 1], first, end - first});
    }
  }
  return tiles;
}

// Enough for the spectra of every input and output of the widest tile, with its halo.
std::size_t scratch_floats(const Correlator::Shape& shape, const Fft& fft) {
  const std::size_t columns = std::min(shape.columns, kTileColumns) + shape.kernel + 5 * kMaxLanes;
  return 2 * columns * (fft.size() + kMaxLanes) * (shape.inputs + shape.outputs + 1);
}

}  // namespace

Correlator::Correlator(Compute& compute, const Shape& shape)
    : compute_(compute),
      shape_(shape),
      fft_(compute, choose_transform_size(shape)),
      tiles_(cut_tiles(shape, fft_.size(), compute.lanes())),
      kernels_(compute, shape.outputs * shape.inputs, shape.kernel, shape.kernel),
      kernel_spectra_(fft_.size() * odd_pitch(std::size_t{2} * kernels_.count() *
                                              round_up(shape.kernel, compute.lanes()))) {}

void Correlator::set_kernels(std::span<const float> kernels) {
  const auto transform = LOWDIM_KERNEL(compute_, transform_kernels);
  const int size = shape_.kernel;
  compute_.for_each(kernels_.count(), scratch_floats(shape_, fft_), [&](int plane, float* scratch) {
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        kernels_.at(plane, row, column) = kernels[(plane * size + row) * size + column];
      }
    }
    transform(fft_, kernels_, plane, kernel_spectra_.data(), scratch);
  });
}

void Correlator::apply(const Planes& input, Planes& output) const {
  const auto correlate = LOWDIM_KERNEL(compute_, correlate_tile);
  compute_.for_each(
      static_cast<int>(tiles_.size()), scratch_floats(shape_, fft_), [&](int tile, float* scratch) {
        correlate(fft_, shape_, tiles_[tile], kernel_spectra_.data(), input, output, scratch);
      });
}

void Correlator::kernel_gradient(const Planes& input, const Planes& weights,
                                 std::span<float> gradient) {
  const auto correlate = LOWDIM_KERNEL(compute_, correlate_tile_with_weights);
  tile_gradients_.resize(tiles_.size(), kernels_);
  compute_.for_each(
      static_cast<int>(tiles_.size()), scratch_floats(shape_, fft_), [&](int tile, float* scratch) {
        correlate(fft_, shape_, tiles_[tile], input, weights, tile_gradients_[tile], scratch);
      });

  const int size = shape_.kernel;
  compute_.for_each(kernels_.count(), 0, [&](int plane, float* /*scratch*/) {
    const std::ptrdiff_t floats = kernels_.plane_pitch();
    for (int strip = 0; strip < kernels_.strips(); ++strip) {
      float* total = tile_gradients_[0].strip(plane, strip);
      for (const Planes& tile : std::span(tile_gradients_).subspan(1)) {
        std::transform(total, total + floats, tile.strip(plane, strip), total, std::plus());
      }
    }
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        gradient[(plane * size + row) * size + column] = tile_gradients_[0].at(plane, row, column);
      }
    }
  });
}

}  // namespace lowdim
#endif
