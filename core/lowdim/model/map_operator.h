#pragma once

#include <span>

#include "lowdim/compute/border.h"
#include "lowdim/compute/correlator.h"
#include "lowdim/compute/pooler.h"
#include "lowdim/model/filter_bank.h"

namespace lowdim {

inline constexpr int kLargestWindow = 256;

enum class Statistic { kCovariance, kVariance };
inline constexpr std::string_view kStatisticNames[] = {"covariance", "variance"};

struct MapSettings {
  int window = 16;
  int stride = 4;
  Statistic statistic = Statistic::kCovariance;
};

// The sizes of a map and of what it is made from. Pixels are
// [image][summand][channel][row][column].
struct MapLayout {
  enum class Edges {
    kMirrored,  // ⌈length / stride⌉ windows along each axis
    kInside,    // only the windows whose responses need nothing past the edge
  };

  int width;
  int height;
  int channels = 1;
  MapSettings settings;
  Edges edges = Edges::kMirrored;
  int images = 1;    // their maps are stacked, one below the other
  int summands = 1;  // their maps are added

  int planes() const { return images * summands * channels; }
  std::size_t values() const { return static_cast<std::size_t>(width) * height * planes(); }
  MatrixField::Shape field(const FilterBank& bank) const;
};

// The covariance map φ (paper, section 4) and its derivatives:
//
//   y_i = f_i * x        C_P = Σ_t w(t) y(t) y(t)ᵀ
//
// Channels are filtered alike and share one covariance, channel-major. After construction, only the
// first use of each derivative allocates.
class MapOperator {
 public:
  MapOperator(Compute& compute, const FilterBank& bank, const MapLayout& layout);

  // About what an operator and one field take.
  static double bytes(const FilterBank& bank, const MapLayout& layout);

  void set_filters(std::span<const float> taps);
  void set_pixels(std::span<const float> pixels);

  // Of the pixels and filters as they were last set.
  void compute_map(MatrixField& map);

  // Either of these may follow compute_map(), once. They take the gradient of an energy with
  // respect to the map. pixel_gradient() uses up the pixels, which must be set again.
  void pixel_gradient(const MatrixField& map_gradient, std::span<float> gradient);
  void filter_gradient(const MatrixField& map_gradient, std::span<float> gradient);

 private:
  Pooler::Shape pooling_;
  Planes responses_;
  Planes extended_;
  Border border_;
  Correlator convolution_;
  Pooler pooler_;
  FilterBank flipped_;
};

}  // namespace lowdim
