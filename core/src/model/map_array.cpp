#include "model/map_array.h"

#include <algorithm>
#include <cmath>

#include "lowdim/error.h"
#include "model/map_pyramid.h"

namespace lowdim {
namespace {

std::size_t matrix_size(const MatrixField::Shape& shape) {
  return std::size_t{1} * shape.order * (shape.diagonal ? 1 : shape.order);
}

// Calls visit(value of the field, its index in the array, that of its mirror image). A run of cells
// is short enough for its part of the array to stay in the cache while each plane passes over it.
template <class Field, class Visit>
void for_each_distinct_value(Compute& compute, Field& field, const Visit& visit) {
  const MatrixField::Shape shape = field.shape();
  const std::size_t size = matrix_size(shape);
  const int pitch = shape.diagonal ? 0 : shape.order;
  sum_over_cells(compute, shape, static_cast<int>(4096 / size), 0, [&](int first, int end, float*) {
    for (int i = 0; i < shape.order; ++i) {
      for (int j = i; j < (shape.diagonal ? i + 1 : shape.order); ++j) {
        auto* plane = field.plane(shape.entry(i, j));
        const std::size_t upper = i * pitch + j;
        const std::size_t lower = j * pitch + i;
        for (int cell = first; cell < end; ++cell) {
          visit(plane[cell], cell * size + upper, cell * size + lower);
        }
      }
    }
    return 0.0;
  });
}

float largest_magnitude(std::span<const float> values) {
  return std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); }));
}

// Whether elimination finds only positive pivots in the matrix plus `tolerance` · I.
bool is_positive(std::span<const float> matrix, std::size_t order, double tolerance,
                 std::vector<double>& work) {
  work.assign_range(matrix);
  for (std::size_t k = 0; k < order; ++k) {
    const double pivot = work[k * order + k] + tolerance;
    if (pivot <= 0) return false;
    for (std::size_t i = k + 1; i < order; ++i) {
      const double factor = work[k * order + i] / pivot;
      for (std::size_t j = i; j < order; ++j) work[i * order + j] -= factor * work[k * order + j];
    }
  }
  return true;
}

}  // namespace

std::string name_at_scale(std::string_view stem, int scale) {
  return scale == 0 ? std::string(stem) : formatted("{}_{}", stem, scale);
}

std::vector<MapArray> map_arrays(const Banks& banks, const MapLayout& layout) {
  const std::string_view stem = kStatisticNames[static_cast<int>(layout.settings.statistic)];
  std::vector<MapArray> arrays;
  for (const MatrixField::Shape& shape : MapPyramid::shapes(banks, layout)) {
    std::vector<std::int64_t> lengths{shape.rows, shape.columns, shape.order, shape.order};
    if (shape.diagonal) lengths.pop_back();
    if (layout.settings.foveation) lengths.erase(lengths.begin());
    arrays.push_back({name_at_scale(stem, static_cast<int>(arrays.size())), lengths});
  }
  return arrays;
}

std::vector<float> to_array(const MatrixField& field) {
  Compute compute(1);
  return to_arrays(compute, {&field, 1});
}

std::vector<float> to_arrays(Compute& compute, std::span<const MatrixField> fields) {
  const auto size_of = [](const MatrixField& field) {
    return field.shape().cells() * matrix_size(field.shape());
  };
  std::size_t total = 0;
  for (const MatrixField& field : fields) total += size_of(field);
  std::vector<float> arrays(total);
  for (float* array = arrays.data(); const MatrixField& field : fields) {
    for_each_distinct_value(compute, field,
                            [array](float value, std::size_t upper, std::size_t lower) {
                              array[upper] = array[lower] = value;
                            });
    array += size_of(field);
  }
  return arrays;
}

void set_symmetric_part(Compute& compute, std::span<const float> array, MatrixField& field) {
  for_each_distinct_value(compute, field,
                          [array](float& value, std::size_t upper, std::size_t lower) {
                            value = array[upper] + (array[lower] - array[upper]) / 2;
                          });
}

MatrixField covariances_from(std::span<const float> array, const MatrixField::Shape& shape) {
  if (!std::ranges::all_of(array, [](float value) { return std::isfinite(value); })) {
    throw Error("the map holds NaN or infinity");
  }
  const double rounding = 1e-7 * largest_magnitude(array) + 1e-45;
  const std::size_t order = shape.order;
  std::vector<double> work;
  for (int cell = 0; cell < shape.cells(); ++cell) {
    const std::span matrix = array.subspan(cell * matrix_size(shape), matrix_size(shape));
    const double tolerance = 1e-3 * largest_magnitude(matrix) + rounding;
    const auto place = [&] {
      return formatted("[{}, {}]", cell / shape.columns, cell % shape.columns);
    };
    for (std::size_t i = 0; !shape.diagonal && i < order; ++i) {
      for (std::size_t j = i + 1; j < order; ++j) {
        if (std::abs(matrix[i * order + j] - matrix[j * order + i]) <= tolerance) continue;
        throw Error("the covariance at {} is not symmetric: {:g} against {:g}", place(),
                    matrix[i * order + j], matrix[j * order + i]);
      }
    }
    if (shape.diagonal ? std::ranges::min(matrix) < -tolerance
                       : !is_positive(matrix, order, tolerance, work)) {
      throw Error("the matrix at {} has a negative eigenvalue, which no image's has", place());
    }
  }
  MatrixField field(shape);
  Compute compute(1);
  set_symmetric_part(compute, array, field);
  return field;
}

}  // namespace lowdim
