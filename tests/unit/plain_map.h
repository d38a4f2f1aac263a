#pragma once

#include <cmath>
#include <vector>

#include "model/layer_operator.h"

namespace lowdim::test {

// LayerOperator's slow twin: the definition, loop by loop, in double precision.
class PlainMap {
 public:
  PlainMap(const FilterBank& bank, const MapLayout& layout, std::span<const float> pixels)
      : bank_(bank), layout_(layout), pixels_(pixels), field_(layout.field(bank)) {
    const int window = layout.settings.window;
    double sum = 0;
    for (int t = 0; t < window; ++t) {
      sum += taps_.emplace_back(
          std::exp(-0.5 * std::pow((t - (window - 1) / 2.0) * 16 / (3 * window), 2)));
    }
    for (double& tap : taps_) tap /= sum;
    rows_ = (field_.rows / layout.images - 1) * layout.settings.stride + window;
    columns_ = (field_.columns - 1) * layout.settings.stride + window;
    responses_.resize(std::size_t{1} * layout.planes() * bank.count * rows_ * columns_);
    for_each_tap([&](int response, int tap, int pixel) {
      responses_[response] += double{bank_.taps[tap]} * pixels_[pixel];
    });
  }

  // [entry][cell]
  std::vector<double> map() const {
    std::vector<double> values(std::size_t{1} * field_.entries() * field_.cells());
    for_each_product([&](int at, double weight, int a, int b, bool /*diagonal*/) {
      values[at] += weight * responses_[a] * responses_[b];
    });
    return values;
  }

  struct Gradients {
    std::vector<double> pixels;
    std::vector<double> filters;
  };

  // Of Σ G·C over whole matrices, for G laid out like map().
  Gradients gradients(std::span<const float> map_gradient) const {
    std::vector<double> slopes(responses_.size());
    for_each_product([&](int at, double weight, int a, int b, bool diagonal) {
      slopes[a] += (diagonal ? 1 : 2) * weight * map_gradient[at] * responses_[b];
      slopes[b] += (diagonal ? 1 : 2) * weight * map_gradient[at] * responses_[a];
    });
    Gradients result{std::vector<double>(pixels_.size()), std::vector<double>(bank_.taps.size())};
    for_each_tap([&](int response, int tap, int pixel) {
      result.pixels[pixel] += slopes[response] * bank_.taps[tap];
      result.filters[tap] += slopes[response] * pixels_[pixel];
    });
    return result;
  }

 private:
  std::vector<int> sources(int extent, int length) const {
    const int before = (layout_.settings.window - layout_.settings.stride) / 2 + bank_.size / 2;
    std::vector<int> result;
    for (int t = 0; t < extent + bank_.size - 1; ++t) {
      int at = layout_.edges == MapLayout::Edges::kInside ? t : t - before;
      if (layout_.edges == MapLayout::Edges::kPeriodic) at = (at % length + length) % length;
      while (at < 0 || at >= length) at = at < 0 ? -1 - at : 2 * length - 1 - at;
      result.push_back(at);
    }
    return result;
  }

  template <class Work>
  void for_each_tap(const Work& work) const {
    const std::vector<int> down = sources(rows_, layout_.height);
    const std::vector<int> across = sources(columns_, layout_.width);
    const int size = bank_.size;
    for (int response = 0; response < std::ssize(responses_); ++response) {
      const int x = response % columns_;
      const int y = response / columns_ % rows_;
      const int filter = response / columns_ / rows_ % bank_.count;
      const int plane = response / columns_ / rows_ / bank_.count;
      for (int a = 0; a < size; ++a) {
        const int row = (plane * layout_.height + down[y + size - 1 - a]) * layout_.width;
        for (int b = 0; b < size; ++b) {
          work(response, (filter * size + a) * size + b, row + across[x + size - 1 - b]);
        }
      }
    }
  }

  template <class Work>
  void for_each_product(const Work& work) const {
    const int rows = field_.rows / layout_.images;
    const int stride = layout_.settings.stride;
    const int area = rows_ * columns_;
    for (int cell = 0; cell < field_.cells(); ++cell) {
      const int row = cell / field_.columns;
      for (int component = 0; component < layout_.components; ++component) {
        const int corner = (row / rows * layout_.components + component) * field_.order * area +
                           row % rows * stride * columns_ + cell % field_.columns * stride;
        for (int i = 0; i < field_.order; ++i) {
          for (int j = i; j < (field_.diagonal ? i + 1 : field_.order); ++j) {
            for (int a = 0; a < std::ssize(taps_); ++a) {
              for (int b = 0; b < std::ssize(taps_); ++b) {
                const int at = corner + a * columns_ + b;
                work(field_.entry(i, j) * field_.cells() + cell, taps_[a] * taps_[b], at + i * area,
                     at + j * area, i == j);
              }
            }
          }
        }
      }
    }
  }

  FilterBank bank_;
  MapLayout layout_;
  std::span<const float> pixels_;
  MatrixField::Shape field_;
  std::vector<double> taps_;
  int rows_;  // of the responses
  int columns_;
  std::vector<double> responses_;
};

// Between a field and PlainMap's layout.
inline std::vector<float> flattened(const MatrixField& field) {
  std::vector<float> values;
  for (int entry = 0; entry < field.shape().entries(); ++entry) {
    values.insert(values.end(), field.plane(entry), field.plane(entry) + field.shape().cells());
  }
  return values;
}

inline MatrixField field_of(const MatrixField::Shape& shape, std::span<const float> values) {
  MatrixField field(shape);
  for (int entry = 0; entry < shape.entries(); ++entry) {
    std::copy_n(&values[std::size_t{1} * entry * shape.cells()], shape.cells(), field.plane(entry));
  }
  return field;
}

}  // namespace lowdim::test
