#pragma once

#include <optional>
#include <vector>

#include "compute/border.h"
#include "compute/foveated_windows.h"
#include "compute/matrix_field.h"
#include "lowdim/map.h"
#include "model/filter_bank.h"

namespace lowdim {

inline constexpr int kSmallestImage = 8;
inline constexpr int kLargestWindow = 256;
inline constexpr int kMostMapScales = 8;
inline constexpr double kLeastScaling = 0.03;
inline constexpr double kGreatestScaling = 2;
inline constexpr double kFarthestFixation = 1e6;

struct MapSettings {
  int window = 16;
  int stride = 4;
  Statistic statistic = Statistic::kCovariance;
  int scales = 1;
  std::optional<Foveation> foveation{};  // with it, the window and the stride are one
};

// The largest power of two in a quarter of the window, which is the paper's at 8, 16 and 24.
int usual_stride(int window);

// As many as bring the window down to the paper's widest, 24.
int usual_scales(int window);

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

  FoveatedWindows foveated_windows() const { return {*settings.foveation, width, height}; }

  // Of the finest scale. Foveated windows are all in one row.
  MatrixField::Shape field(const FilterBank& bank) const;

  // The scales from `index` on. Each has half the image, window and stride of the one before,
  // rounded up, so that a window covers the same part of the picture in all.
  MapLayout from_scale(int index) const;

  // The samples that stand at `extent` places from `first` on, along an axis of this length.
  AxisSources axis(int length, int first, int extent) const {
    return (edges == Edges::kPeriodic ? periodic_axis : mirrored_axis)(length, first, extent);
  }
};

// How many scales of a foveated layout have windows and are no smaller than kSmallestImage.
int scales_that_fit(const MapLayout& layout);

// Refuses a foveated layout with a second layer, or with a scale that does not fit.
void check_foveated(const Banks& banks, const MapLayout& layout);

}  // namespace lowdim
