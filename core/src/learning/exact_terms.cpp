#include "learning/exact_terms.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "compute/dense.h"
#include "image/transform.h"
#include "learning/local_term.h"
#include "model/layer_operator.h"

namespace lowdim {
namespace {

// Images are measured in pieces, to bound the memory. A multiple of the windows' stride.
constexpr int kPieceSide = 640;

// Calls work(piece) on pieces that share `overlap` pixels, and have at least `least` a side.
template <class Work>
void for_each_piece(const Image& image, int overlap, int least, const Work& work) {
  for (int top = 0; top + least <= image.height; top += kPieceSide) {
    for (int left = 0; left + least <= image.width; left += kPieceSide) {
      work(crop(image, {left, top, std::min(kPieceSide + overlap, image.width - left),
                        std::min(kPieceSide + overlap, image.height - top)}));
    }
  }
}

double local_dimensionality(Compute& compute, const Image& image, const FilterBank& bank) {
  const int reach = bank.size - 1 + LocalTerm::kWindows.window;
  double sum = 0;
  double windows = 0;
  for_each_piece(image, reach - LocalTerm::kWindows.stride, reach, [&](const Image& piece) {
    LocalTerm term(compute, bank, piece.width, piece.height, 1);
    term.set_crops(piece.values);
    sum += term.value(bank.taps) * term.windows();
    windows += term.windows();
  });
  return sum / windows;
}

// Adds f̃ * f, of 2K − 1 taps a side.
void add_autocorrelation(std::span<const float> filter, int size, std::span<float> result) {
  const int wide = 2 * size - 1;
  for (int a = 0; a < size * size; ++a) {
    float* corner = &result[(size - 1 - a / size) * wide + size - 1 - a % size];
    for (int y = 0; y < size; ++y) {
      for (int x = 0; x < size; ++x) corner[y * wide + x] += filter[a] * filter[y * size + x];
    }
  }
}

// The filters that give z̃_1 … z̃_N, and then Σ z − x.
FilterBank projections(const FilterBank& bank) {
  FilterBank result(bank.count + 1, 2 * bank.size - 1);
  const std::span error = result.filter(bank.count);
  for (int i = 0; i < bank.count; ++i) {
    std::vector<float> blurred = blurring_window(bank.size);
    std::ranges::transform(blurred, bank.filter(i), blurred.begin(), std::multiplies());
    add_autocorrelation(blurred, bank.size, result.filter(i));
    add_autocorrelation(bank.filter(i), bank.size, error);
  }
  error[error.size() / 2] -= 1;
  return result;
}

// Σ y yᵀ, over all responses that need nothing past the edge.
Eigen::MatrixXd sum_of_products(Compute& compute, const Image& image, const FilterBank& bank) {
  const MapLayout layout{image.width, image.height, 1, {1, 1}, MapLayout::Edges::kInside};
  SymmetricMatrix means(bank.count);
  WholeOperator(compute, bank, layout).compute_moments(image.values, means);
  return to_dense(means) * layout.field(bank).cells();
}

}  // namespace

ObjectiveTerms exact_terms(Compute& compute, const Ensemble& ensemble, const FilterBank& bank) {
  const FilterBank wide = projections(bank);
  const auto count = static_cast<double>(ensemble.images().size());
  double local = 0;
  Eigen::MatrixXd moments = Eigen::MatrixXd::Zero(wide.count, wide.count);
  for (const Image& image : ensemble.images()) {
    local += local_dimensionality(compute, image, bank) / count;
    Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(wide.count, wide.count);
    for_each_piece(image, wide.size - 1, wide.size,
                   [&](const Image& piece) { sum += sum_of_products(compute, piece, wide); });
    moments += sum / (count * (image.height - wide.size + 1) * (image.width - wide.size + 1));
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      moments.topLeftCorner(bank.count, bank.count), Eigen::EigenvaluesOnly);
  return {local, moments(bank.count, bank.count), solver.eigenvalues().array().max(0).sqrt().sum()};
}

}  // namespace lowdim
