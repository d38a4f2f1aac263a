// The lane-wise kernels on small matrices, each beside Eigen.
#include <doctest/doctest.h>

#include <Eigen/Eigenvalues>

#include "compute/field_distance.h"
#include "model/covariance_map.h"
#include "plain_map.h"
#include "samples.h"

namespace lowdim::test {
namespace {

using Matrix = Eigen::MatrixXd;

Matrix matrix_at(const MatrixField& field, int cell) {
  const int order = field.shape().order;
  return Matrix::NullaryExpr(order, order,
                             [&](int i, int j) { return double{field.at(cell, i, j)}; });
}

// Of every rank from zero up, and every fifth a multiple of the identity.
MatrixField covariances(const MatrixField::Shape& shape, std::uint64_t seed) {
  MatrixField field(shape);
  for (int cell = 0; cell < shape.cells(); ++cell) {
    const int rank = cell % (shape.order + 2);
    const std::vector<float> y = normal(std::size_t{1} * shape.order * rank, seed + cell);
    for (int i = 0; i < shape.order; ++i) {
      for (int j = i; j < (shape.diagonal ? i + 1 : shape.order); ++j) {
        float sum = 0;
        for (int k = 0; k < rank; ++k) sum += y[i * rank + k] * y[j * rank + k];
        field.plane(shape.entry(i, j))[cell] = cell % 5 == 4 ? (i == j ? 2.0F : 0.0F) : sum;
      }
    }
  }
  return field;
}

template <class Check>
void for_each_kind(const Check& check) {
  for (const Simd& simd : available_simd()) {
    Compute compute(2, simd.name);
    for (const int order : {2, 4, 7, 12}) {
      for (const bool diagonal : {false, true}) {
        INFO(std::string(simd.name), " order ", order, " diagonal ", diagonal);
        check(compute, MatrixField::Shape{7, 11, order, diagonal});
      }
    }
  }
}

}  // namespace

TEST_CASE("matrix powers agree with Eigen, singular and repeated eigenvalues included") {
  for_each_kind([](Compute& compute, const MatrixField::Shape& shape) {
    const MatrixField field = covariances(shape, 1);
    const MatrixField power = matrix_power(compute, field, -0.5, 0.1);
    double mean_error = 0;
    for (int cell = 0; cell < shape.cells(); ++cell) {
      const Matrix floored =
          matrix_at(field, cell) + 0.1 * Matrix::Identity(shape.order, shape.order);
      const Matrix expected = Eigen::SelfAdjointEigenSolver<Matrix>(floored).operatorInverseSqrt();
      mean_error += (matrix_at(power, cell) - expected).norm() / expected.norm() / shape.cells();
    }
    CHECK(mean_error < 1e-5);
  });
}

TEST_CASE("distances and their gradients agree with Eigen") {
  for_each_kind([](Compute& compute, const MatrixField::Shape& shape) {
    const MatrixField actual = covariances(shape, 100);
    const MatrixField target = covariances(shape, 200);
    const MatrixField metric = covariances(shape, 300);
    MatrixField signs(shape);
    MatrixField gradient(shape);
    const double absolute = absolute_distance(compute, actual, target, signs);
    const double whitened = whitened_distance(compute, actual, target, metric, &gradient);
    MatrixField both_sides(shape);
    MatrixField weighed(shape);
    const double squares = whiten(compute, actual, &target, metric, both_sides);
    weigh_entries(compute, actual, &target, metric, weighed);
    double expected_squares = 0;
    double expected_absolute = 0;
    double expected_whitened = 0;
    for (int cell = 0; cell < shape.cells(); ++cell) {
      const Matrix r = matrix_at(actual, cell) - matrix_at(target, cell);
      const Matrix ara = matrix_at(metric, cell) * r * matrix_at(metric, cell);
      expected_absolute += r.cwiseAbs().sum();
      expected_whitened += (ara * r).trace();
      expected_squares += ara.squaredNorm();
      CHECK((2 * matrix_at(both_sides, cell) - matrix_at(gradient, cell)).norm() == 0);
      CHECK(matrix_at(weighed, cell).isApprox(matrix_at(metric, cell).cwiseProduct(r), 1e-6));
      CHECK((matrix_at(signs, cell) - r.cwiseSign()).norm() == 0);
      CHECK((matrix_at(gradient, cell) - 2 * ara).norm() <=
            1e-6 * matrix_at(metric, cell).squaredNorm() * r.norm());
    }
    CHECK(absolute == doctest::Approx(expected_absolute).scale(0).epsilon(1e-5));
    CHECK(whitened == doctest::Approx(expected_whitened).scale(0).epsilon(1e-5));
    CHECK(squares == doctest::Approx(expected_squares).scale(0).epsilon(1e-5));
  });
}

TEST_CASE("the windows' own mismatches make up the map's") {
  for_each_kind([](Compute& compute, const MatrixField::Shape& shape) {
    const MatrixField target = covariances(shape, 1);
    const MatrixField actual = covariances(shape, 500);
    const MatrixField metric =
        matrix_power(compute, target, -1, 1e-4 * std::pow(map_scale(target), 2));
    CHECK(energy(mismatch_by_window(compute, actual, target).values) * shape.order * shape.order ==
          doctest::Approx(whitened_distance(compute, actual, target, metric, nullptr))
              .scale(0)
              .epsilon(2e-3));
    CHECK(energy(mismatch_by_window(compute, target, target).values) == 0);
  });
}

}  // namespace lowdim::test
