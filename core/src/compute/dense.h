#pragma once

#include <Eigen/Core>

#include "compute/symmetric_matrix.h"

// Between a padded matrix and Eigen's.
namespace lowdim {

inline Eigen::MatrixXd to_dense(const SymmetricMatrix& matrix) {
  return Eigen::Map<const Eigen::MatrixXf>(matrix.row(0), matrix.side(), matrix.side())
      .topLeftCorner(matrix.order(), matrix.order())
      .cast<double>();
}

inline SymmetricMatrix to_padded(const Eigen::MatrixXd& dense) {
  SymmetricMatrix matrix(static_cast<int>(dense.rows()));
  Eigen::Map<Eigen::MatrixXf>(matrix.row(0), matrix.side(), matrix.side())
      .topLeftCorner(matrix.order(), matrix.order()) = dense.cast<float>();
  return matrix;
}

}  // namespace lowdim
