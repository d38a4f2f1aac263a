#pragma once

#include <span>
#include <variant>

#include "compute/correlator.h"
#include "compute/foveated_pooler.h"
#include "compute/pooler.h"
#include "compute/whole_pooler.h"
#include "model/map_layout.h"

namespace lowdim {

// The responses y_i = f_i * x that lie under a layout's windows, and their derivatives. After
// construction, only the first use of each derivative allocates.
class Filtering {
 public:
  Filtering(Compute& compute, const FilterBank& bank, const MapLayout& layout);
  static double bytes(const FilterBank& bank, const MapLayout& layout);

  void set_filters(std::span<const float> taps);
  void set_pixels(std::span<const float> pixels) { border_.extend(pixels, extended_); }

  // Of the pixels and filters as they were last set.
  void filter() { convolution_.apply(extended_, responses_); }
  Planes& responses() { return responses_; }

  // Once an energy's gradient has been stored over the responses.
  void pixel_gradient(std::span<float> gradient);
  void filter_gradient(std::span<float> gradient);

 private:
  Planes responses_;
  Planes extended_;
  Border border_;
  Correlator convolution_;
  FilterBank flipped_;
};

// Under the layout's windows, on a grid or foveated.
class WindowPooling {
 public:
  using Moments = MatrixField;

  WindowPooling(Compute& compute, const FilterBank& bank, const MapLayout& layout);
  static MapLayout filtered(const MapLayout& layout) { return layout; }

  // With one field.
  static double bytes(const FilterBank& bank, const MapLayout& layout);

  void pool(const Planes& responses, MatrixField& moments);
  void back_propagate(const MatrixField& gradient, Planes& responses);

 private:
  std::variant<Pooler, FoveatedPooler> pooler_;
};

// Evenly over all of one image. The layout gives only the size, the channels and the edges.
struct WholePooling : WholePooler {
  using Moments = SymmetricMatrix;

  WholePooling(Compute& compute, const FilterBank& /*bank*/, const MapLayout& /*layout*/)
      : WholePooler(compute) {}
  static MapLayout filtered(const MapLayout& layout) {
    return {layout.width, layout.height, layout.channels, {1, 1}, layout.edges};
  }
  static double bytes(const FilterBank& /*bank*/, const MapLayout& /*layout*/) { return 0; }
};

// The covariance map φ (paper, section 4) at one scale, and its derivatives:
//
//   y_i = f_i * x        C_P = Σ_t w(t) y(t) y(t)ᵀ
//
// The pooling gives the windows w. Channels are filtered alike and share one covariance,
// channel-major.
template <class Pooling>
class PooledOperator {
 public:
  using Moments = Pooling::Moments;

  PooledOperator(Compute& compute, const FilterBank& bank, const MapLayout& layout)
      : filtering_(compute, bank, Pooling::filtered(layout)), pooling_(compute, bank, layout) {}

  // About what an operator and its moments take.
  static double bytes(const FilterBank& bank, const MapLayout& layout) {
    return Filtering::bytes(bank, Pooling::filtered(layout)) + Pooling::bytes(bank, layout);
  }

  void set_filters(std::span<const float> taps) { filtering_.set_filters(taps); }
  void set_pixels(std::span<const float> pixels) { filtering_.set_pixels(pixels); }

  // Of the pixels and filters as they were last set.
  void compute_map(Moments& map) {
    filtering_.filter();
    pooling_.pool(filtering_.responses(), map);
  }

  void compute_moments(std::span<const float> pixels, Moments& moments) {
    set_pixels(pixels);
    compute_map(moments);
  }

  // Either of these may follow compute_map(), once. They take the gradient of an energy with
  // respect to the map. pixel_gradient() uses up the pixels, which must be set again.
  void pixel_gradient(const Moments& map_gradient, std::span<float> gradient) {
    pooling_.back_propagate(map_gradient, filtering_.responses());
    filtering_.pixel_gradient(gradient);
  }
  void filter_gradient(const Moments& map_gradient, std::span<float> gradient) {
    pooling_.back_propagate(map_gradient, filtering_.responses());
    filtering_.filter_gradient(gradient);
  }

 private:
  Filtering filtering_;
  Pooling pooling_;
};

using LayerOperator = PooledOperator<WindowPooling>;
using WholeOperator = PooledOperator<WholePooling>;

}  // namespace lowdim
