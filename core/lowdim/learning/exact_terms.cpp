#include "lowdim/learning/exact_terms.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

#include "lowdim/image/transform.h"
#include "lowdim/learning/local_term.h"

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

// Adds Σ y yᵀ, over all responses that need nothing past the edge, to the lower triangle.
void add_moments(Compute& compute, const Image& image, const FilterBank& bank,
                 Eigen::MatrixXd& sum) {
  const int rows = image.height - bank.size + 1;
  const int columns = image.width - bank.size + 1;
  Planes input(compute, 1, image.height, image.width);
  Border(compute, image.height, image.width, mirrored_axis(image.height, 0, image.height),
         mirrored_axis(image.width, 0, image.width))
      .extend(image.values, input);

  // Box windows that tile the responses, padded with zeros.
  constexpr int kBox = kMaxLanes;
  const MatrixField::Shape shape{ceil_div(rows, kBox), ceil_div(columns, kBox), bank.count};
  Planes responses(compute, bank.count, shape.rows * kBox, shape.columns * kBox);
  Correlator correlator(compute, {1, bank.count, bank.size, rows, columns});
  correlator.set_kernels(bank.taps);
  correlator.apply(input, responses);
  for (int i = 0; i < bank.count; ++i) {
    for (int y = 0; y < rows; ++y) {
      for (int x = columns; x < responses.columns(); ++x) responses.at(i, y, x) = 0;
    }
  }
  MatrixField boxes(shape);
  Pooler(compute, {.field = shape, .stride = kBox, .taps = std::vector<float>(kBox, 1)})
      .pool(responses, boxes);
  for (int i = 0; i < bank.count; ++i) {
    for (int j = i; j < bank.count; ++j) {
      const float* entries = boxes.plane(shape.entry(i, j));
      sum(j, i) = std::accumulate(entries, entries + shape.cells(), sum(j, i));
    }
  }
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
                   [&](const Image& piece) { add_moments(compute, piece, wide, sum); });
    moments += sum / (count * (image.height - wide.size + 1) * (image.width - wide.size + 1));
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      moments.topLeftCorner(bank.count, bank.count), Eigen::EigenvaluesOnly);
  return {local, moments(bank.count, bank.count), solver.eigenvalues().array().max(0).sqrt().sum()};
}

}  // namespace lowdim
