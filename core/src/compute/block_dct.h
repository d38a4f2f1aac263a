#pragma once

#include <Eigen/Core>
#include <cmath>
#include <numbers>

namespace lowdim {

// JPEG's orthonormal 8 × 8 cosine transform. For use inside the library, since it needs Eigen.
class BlockDct {
 public:
  static constexpr int kSide = 8;
  using Block = Eigen::Matrix<float, kSide, kSide, Eigen::RowMajor>;

  BlockDct() {
    for (int k = 0; k < kSide; ++k) {
      for (int t = 0; t < kSide; ++t) {
        basis_(k, t) = static_cast<float>(std::sqrt((k == 0 ? 1.0 : 2.0) / kSide) *
                                          std::cos(std::numbers::pi * k * (t + 0.5) / kSide));
      }
    }
    transposed_ = basis_.transpose();
  }

  Block forward(const Block& samples) const {
    return Block(basis_.lazyProduct(samples)).lazyProduct(transposed_);
  }
  Block inverse(const Block& coefficients) const {
    return Block(transposed_.lazyProduct(coefficients)).lazyProduct(basis_);
  }

 private:
  Block basis_;
  Block transposed_;
};

}  // namespace lowdim
