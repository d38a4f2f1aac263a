#pragma once

#include <string_view>

#include "compute/border.h"
#include "compute/matrix_field.h"
#include "lowdim/map.h"
#include "model/filter_bank.h"

namespace lowdim {

inline constexpr int kLargestWindow = 256;

struct MapSettings {
  int window = 16;
  int stride = 4;
  Statistic statistic = Statistic::kCovariance;
};

// The sizes of a map and of what it is made from. Pixels are
// [image][component][channel][row][column].
struct MapLayout {
  enum class Edges {
    kMirrored,  // ⌈length / stride⌉ windows along each axis
    kPeriodic,  // as many, on an image that repeats
    kInside,    // only the windows whose responses need nothing past the edge
  };

  int width;
  int height;
  int channels = 1;
  MapSettings settings;
  Edges edges = Edges::kMirrored;
  int images = 1;      // their maps are stacked, one below the other
  int components = 1;  // their maps are added

  int planes() const { return images * components * channels; }
  std::size_t values() const { return static_cast<std::size_t>(width) * height * planes(); }

  // Along an axis of this length.
  int windows(const FilterBank& bank, int length) const {
    if (edges != Edges::kInside) return ceil_div(length, settings.stride);
    return (length - (bank.size - 1) - settings.window) / settings.stride + 1;
  }

  MatrixField::Shape field(const FilterBank& bank) const {
    return {images * windows(bank, height), windows(bank, width), channels * bank.count,
            settings.statistic == Statistic::kVariance};
  }

  // The samples that stand at `extent` places from `first` on, along an axis of this length.
  AxisSources axis(int length, int first, int extent) const {
    return (edges == Edges::kPeriodic ? periodic_axis : mirrored_axis)(length, first, extent);
  }
};

}  // namespace lowdim
