#include "learning/gradient_scaling.h"

#include <Eigen/Core>
#include <complex>
#include <numbers>

#include "learning/spectral_terms.h"

namespace lowdim {
namespace {

using Matrix = Eigen::Map<Eigen::MatrixXf>;

// The power of each basis function (a column) at each of the grid's frequencies (a row).
Eigen::MatrixXf power_of(const Matrix& basis, int grid) {
  return Eigen::MatrixXf::NullaryExpr(grid, basis.cols(), [&](int frequency, int k) {
    const std::complex turn = std::polar(1.0, 2 * std::numbers::pi * frequency / grid);
    std::complex<double> sum;
    for (const float tap : basis.col(k)) sum = sum * turn + double{tap};
    return static_cast<float>(std::norm(sum) / grid);
  });
}

}  // namespace

GradientScaling::GradientScaling(int kernel, std::span<const float> power, double exponent)
    : kernel_(kernel),
      basis_(std::size_t{1} * kernel * kernel),
      gains_(basis_.size()),
      work_(basis_.size()) {
  Matrix basis(basis_.data(), kernel, kernel);
  basis = Eigen::MatrixXf::NullaryExpr(kernel, kernel, [&](int t, int k) {
    return static_cast<float>(std::sqrt((k == 0 ? 1.0 : 2.0) / kernel) *
                              std::cos(std::numbers::pi * k * (t + 0.5) / kernel));
  });
  const int grid = SpectralTerms::grid(kernel);
  const int half = grid / 2 + 1;
  const Eigen::MatrixXf across = power_of(basis, grid);
  Eigen::MatrixXf down = across.topRows(half);
  down.middleRows(1, half - 2) *= 2;  // for their conjugates
  const Eigen::MatrixXf halfway =
      Eigen::Map<const Eigen::MatrixXf>(power.data(), half, grid).transpose() * down;
  const Eigen::MatrixXf variances = across.transpose() * halfway;
  // No filter of K² taps draws more power than K² from images of unit variance.
  Matrix(gains_.data(), kernel, kernel) = (variances.array() / static_cast<float>(kernel * kernel))
                                              .max(1e-8F)
                                              .pow(static_cast<float>(-exponent));
}

void GradientScaling::apply(std::span<float> taps) {
  const Matrix basis(basis_.data(), kernel_, kernel_);
  Matrix work(work_.data(), kernel_, kernel_);
  for (std::size_t first = 0; first < taps.size(); first += basis_.size()) {
    Matrix filter(&taps[first], kernel_, kernel_);
    work.noalias() = basis.transpose() * filter;
    filter.noalias() = work * basis;
    filter.array() *= Matrix(gains_.data(), kernel_, kernel_).array();
    work.noalias() = basis * filter;
    filter.noalias() = work * basis.transpose();
  }
}

}  // namespace lowdim
