#include "synthesis/synthesis_part.h"

#include <algorithm>
#include <utility>

#include "model/luminance.h"

namespace lowdim {
namespace {

// A patch with a wrong sign stands this far above the median window, and above this mismatch. The
// rest go on improving by themselves.
constexpr float kStuckOverMedian = 10;
constexpr float kLeastStuckMismatch = 1e-3F;

Image mean_of_channels(std::span<const float> picture, const MapSource& source) {
  Image luma(source.width, source.height);
  const float share = 1 / static_cast<float>(source.channels);
  for (int channel = 0; channel < source.channels; ++channel) {
    const std::span plane = picture.subspan(channel * luma.pixels(), luma.pixels());
    for (std::size_t i = 0; i < plane.size(); ++i) luma.values[i] += share * plane[i];
  }
  return luma;
}

// The row of a colour map's matrices that holds one channel's share of a row of the luma's. In a
// stack, the channels are side by side within each plane of the first layer.
int row_in_channel(const CovarianceMap& map, int row, int channel) {
  const int filters = (map.banks.second ? *map.banks.second : map.banks.first).count;
  return (row / filters * map.source.channels + channel) * filters + row % filters;
}

// Of a response in a channel with the same in the luma.
float covariance_with_luma(const CovarianceMap& map, int cell, int channel, int row) {
  float sum = 0;
  for (int other = 0; other < map.source.channels; ++other) {
    sum +=
        map.matrices.at(cell, row_in_channel(map, row, channel), row_in_channel(map, row, other));
  }
  return sum / static_cast<float>(map.source.channels);
}

MatrixField luma_matrices(const CovarianceMap& map, int scale) {
  const int channels = map.source.channels;
  const MatrixField::Shape& colour = map.scale(scale).shape();
  const MatrixField::Shape shape{colour.rows, colour.columns, colour.order / channels};
  MatrixField luma(shape);
  const float share = 1 / static_cast<float>(channels * channels);
  for (int i = 0; i < shape.order; ++i) {
    for (int j = i; j < shape.order; ++j) {
      float* to = luma.plane(shape.entry(i, j));
      for (int pair = 0; pair < channels * channels; ++pair) {
        const int row = row_in_channel(map, i, pair / channels);
        const int column = row_in_channel(map, j, pair % channels);
        const float* from =
            map.scale(scale).plane(colour.entry(std::min(row, column), std::max(row, column)));
        for (int cell = 0; cell < shape.cells(); ++cell) to[cell] += share * from[cell];
      }
    }
  }
  return luma;
}

CovarianceMap luma_map(const CovarianceMap& map) {
  CovarianceMap luma{map.banks, map.settings, map.source, {}, {}};
  luma.source.channels = 1;
  luma.coarser.resize(map.coarser.size());
  for (int scale = 0; scale < map.settings.scales; ++scale) {
    luma.scale(scale) = luma_matrices(map, scale);
  }
  return luma;
}

// In each window, the regression of a channel's detail on the luma's. The strongest band is left
// out, since it holds the luminance. Where there is no detail, the gain is one.
Image gain_on_luma(const CovarianceMap& map, const MatrixField& luma, int channel) {
  const MatrixField::Shape& shape = luma.shape();
  Image gains(shape.columns, shape.rows);
  for (int cell = 0; cell < shape.cells(); ++cell) {
    int strongest = 0;
    for (int i = 1; i < shape.order; ++i) {
      if (luma.at(cell, i, i) > luma.at(cell, strongest, strongest)) strongest = i;
    }
    const auto range = map.source.greatest - map.source.least;
    float covariance = 1e-5F * range * range;
    float variance = covariance;
    for (int i = 0; i < shape.order; ++i) {
      if (i == strongest) continue;
      covariance += covariance_with_luma(map, cell, channel, i);
      variance += luma.at(cell, i, i);
    }
    gains.values[cell] = variance > 0 ? covariance / variance : 1;
  }
  return gains;
}

// The indices below `length` that are within `reach` of a marked one, in runs of `unit`.
std::vector<int> indices_near(const std::vector<bool>& marks, int reach, int unit, int length) {
  std::vector<int> indices;
  for (int index = 0; index < length; ++index) {
    const int at = index / unit;
    const auto first = marks.begin() + std::max(0, at - reach);
    const auto end = marks.begin() + std::min<std::ptrdiff_t>(std::ssize(marks), at + reach + 1);
    if (std::find(first, end, true) != end) indices.push_back(index);
  }
  return indices;
}

// Some rows and columns of a grid.
struct Selection {
  std::vector<int> rows;
  std::vector<int> columns;
  int width;  // of the whole

  // Calls visit(index in the selection, index in the whole).
  void for_each(const auto& visit) const {
    std::size_t at = 0;
    for (const std::size_t row : rows) {
      for (const int column : columns) visit(at++, row * width + column);
    }
  }
};

}  // namespace

SynthesisPart luma_part(const CovarianceMap& map, std::span<const float> picture,
                        const std::optional<Image>& mask) {
  SynthesisPart part{luma_map(map), {mean_of_channels(picture, map.source), {}}, {}};
  if (mask) {
    part.start.mask.emplace(mask->width, mask->height);
    std::ranges::copy(mask->plane(0), part.start.mask->values.begin());
  }
  const MatrixField::Shape& shape = map.matrices.shape();
  Image gains(shape.columns, shape.rows, map.source.channels);
  for (int channel = 0; channel < gains.channels; ++channel) {
    std::ranges::copy(gain_on_luma(map, part.map.matrices, channel).values,
                      gains.plane(channel).begin());
  }
  part.merge = [source = map.source, gains = interpolate_windows(map, gains)](
                   const Image& solved, std::span<float> colour) {
    const Image before = mean_of_channels(colour, source);
    for (std::size_t first = 0; first < colour.size(); first += solved.pixels()) {
      for (std::size_t i = 0; i < solved.pixels(); ++i) {
        colour[first + i] += gains.values[first + i] * (solved.values[i] - before.values[i]);
      }
    }
  };
  return part;
}

SynthesisPart coarse_part(Compute& compute, const CovarianceMap& map,
                          std::span<const float> picture, const std::optional<Image>& mask,
                          double noise, Random random) {
  const Halving halving(compute, map.layout());
  CovarianceMap half{map.banks, map.layout().from_scale(1).settings, map.source, {}, {}};
  half.source.width = halving.width();
  half.source.height = halving.height();
  half.set_scales(map.coarser);
  Image before(halving.width(), halving.height(), map.source.channels);
  halving.apply(picture, before.values);

  SynthesisStart start{before, {}};
  add_detail_noise(compute, half, noise, random, start.image->values);
  if (half.settings.foveation && half.settings.scales == 1)
    add_coarse_noise(half, random, start.image->values);
  if (mask) {
    // A sample is held if all that it is made from are.
    std::vector<float> loose(picture.size());
    for (std::size_t i = 0; i < loose.size(); ++i)
      loose[i] = mask->values[i % mask->values.size()] > 0.5F ? 0 : 1;
    start.mask = before;
    halving.apply(loose, start.mask->values);
    for (std::size_t i = 0; float& held : start.mask->values) {
      held = held == 0 ? 1 : 0;
      if (held == 1) start.image->values[i] = before.values[i];
      ++i;
    }
  }
  const auto merge = [halving, before](const Image& solved, std::span<float> whole) {
    std::vector<float> change = solved.values;
    std::ranges::transform(change, before.values, change.begin(), std::minus());
    std::ranges::transform(whole, halving.enlarge(change), whole.begin(), std::plus());
  };
  return {std::move(half), std::move(start), merge};
}

// Windows that reach a cut see other pixels than in the whole. So the part's target is its own map
// less the whole's residual, which away from the cuts is the whole's target.
std::optional<SynthesisPart> stuck_part(Compute& compute, MapLoss& loss,
                                        std::span<const float> picture,
                                        const std::optional<Image>& mask) {
  const CovarianceMap& map = loss.target();
  const MapSource& source = map.source;
  const Image windows = loss.mismatch_by_window(picture);
  std::vector<float> ranked = windows.values;
  const auto median = ranked.begin() + std::ssize(ranked) / 2;
  std::ranges::nth_element(ranked, median);
  const float limit = std::max(kStuckOverMedian * *median, kLeastStuckMismatch);

  // Pixels move within a window's side of a stuck window, and half a filter more is kept.
  const int stride = map.settings.stride;
  const int moving = ceil_div(map.settings.window, stride);
  const int kept = moving + ceil_div(map.banks.first.size / 2, stride);
  std::vector<bool> stuck_rows(windows.height);
  std::vector<bool> stuck_columns(windows.width);
  Image moves(windows.width, windows.height);
  for (int row = 0; row < windows.height; ++row) {
    for (int column = 0; column < windows.width; ++column) {
      if (!(windows.at(row, column) > limit)) continue;
      stuck_rows[row] = stuck_columns[column] = true;
      const int left = std::max(0, column - moving);
      for (int y = std::max(0, row - moving); y < std::min(windows.height, row + moving + 1); ++y) {
        std::fill_n(&moves.at(y, left), std::min(windows.width, column + moving + 1) - left, 1.0F);
      }
    }
  }
  const Selection cells{indices_near(stuck_rows, kept, 1, windows.height),
                        indices_near(stuck_columns, kept, 1, windows.width), windows.width};
  const Selection pixels{indices_near(stuck_rows, kept, stride, source.height),
                         indices_near(stuck_columns, kept, stride, source.width), source.width};
  if (pixels.rows.empty()) return std::nullopt;

  Image image(std::ssize(pixels.columns), std::ssize(pixels.rows), source.channels);
  Image held = image;
  const std::size_t plane = picture.size() / source.channels;
  for (int channel = 0; channel < source.channels; ++channel) {
    pixels.for_each([&](std::size_t to, std::size_t from) {
      const auto row = static_cast<int>(from / source.width);
      const auto column = static_cast<int>(from % source.width);
      const std::size_t sample = channel * plane + from;
      image.plane(channel)[to] = picture[sample];
      held.plane(channel)[to] = std::max(1 - moves.at(row / stride, column / stride),
                                         mask ? mask->values[sample % mask->values.size()] : 0);
    });
  }

  CovarianceMap small{map.banks, map.settings, source, {}, {}};
  small.source.width = image.width;
  small.source.height = image.height;
  small.matrices = std::move(matrices_like(compute, image, small)[0]);
  const MatrixField& actual = loss.matrices(picture);
  for (int entry = 0; entry < actual.shape().entries(); ++entry) {
    cells.for_each([&](std::size_t to, std::size_t from) {
      small.matrices.plane(entry)[to] +=
          map.matrices.plane(entry)[from] - actual.plane(entry)[from];
    });
  }
  const auto merge = [pixels, plane](const Image& solved, std::span<float> whole) {
    for (int channel = 0; channel < solved.channels; ++channel) {
      pixels.for_each([&](std::size_t from, std::size_t to) {
        whole[channel * plane + to] = solved.plane(channel)[from];
      });
    }
  };
  return SynthesisPart{std::move(small), {std::move(image), std::move(held)}, merge};
}

}  // namespace lowdim
