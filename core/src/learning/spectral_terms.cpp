#include "learning/spectral_terms.h"

#include <Eigen/Eigenvalues>

namespace lowdim {
namespace {

// Added to each eigenvalue of G, so that a dead or duplicate filter has a finite gradient.
constexpr double kSmoothing = 1e-12;

using Bins = Eigen::Map<Eigen::ArrayXf>;
using Columns = Eigen::Map<Eigen::MatrixXf>;

Bins column(std::vector<float>& values, Eigen::Index bins, int index = 0) {
  return {values.data() + index * bins, bins};
}

}  // namespace

SpectralTerms::SpectralTerms(Compute& compute, const FilterBank& bank, std::span<const float> power)
    : compute_(compute),
      filters_(bank.count),
      fft_(compute, bank.size, grid(bank.size)),
      blur_(blurring_window(bank.size)),
      power_(power.begin(), power.end()),
      spectra_(power.size() * 4 * filters_),
      gains_(power.size() * 2 * filters_),
      reconstruction_slope_(power.size()),
      diversity_mixture_(static_cast<std::size_t>(filters_) * filters_) {
  const auto area = static_cast<float>(fft_.grid() * fft_.grid());
  for (int bin = 0; bin < fft_.bins(); ++bin) {
    power_[bin] *= static_cast<float>(fft_.multiplicity(bin)) / area;
  }
}

double SpectralTerms::weigh_reconstruction(double weight) {
  const int bins = fft_.bins();
  Bins excess = column(reconstruction_slope_, bins);
  excess = column(gains_, bins) - 1;
  for (int i = 1; i < filters_; ++i) excess += column(gains_, bins, i);
  const double value = (column(power_, bins) * excess.square()).sum();
  excess *= static_cast<float>(2 * weight) * column(power_, bins);
  return value;
}

double SpectralTerms::weigh_diversity(double weight) {
  const int bins = fft_.bins();
  Eigen::MatrixXd gram(filters_, filters_);
  compute_.for_each(filters_, bins, [&](int i, float* scratch) {
    Bins weighted(scratch, bins);
    weighted = column(power_, bins) * column(gains_, bins, filters_ + i);
    // In runs, so that the sum keeps the precision that the line search needs.
    const int run = fft_.bins() / 2;
    for (int j = i; j < filters_; ++j) {
      const auto product = weighted * column(gains_, bins, filters_ + j);
      gram(j, i) = double{product.head(run).sum()} + product.tail(bins - run).sum();
    }
  });
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(gram);
  const Eigen::VectorXd roots = (solver.eigenvalues().array().max(0) + kSmoothing).sqrt();
  const Eigen::MatrixXd& vectors = solver.eigenvectors();
  Columns(diversity_mixture_.data(), filters_, filters_) =
      (-weight * vectors * roots.cwiseInverse().asDiagonal() * vectors.transpose()).cast<float>();
  return roots.sum();
}

ObjectiveTerms SpectralTerms::evaluate(std::span<const float> taps, const ObjectiveWeights& weights,
                                       std::span<float> gradient) {
  const int bins = fft_.bins();
  const auto area = static_cast<Eigen::Index>(blur_.size());
  const std::size_t work = fft_.scratch_floats();
  const auto real = [&](int index) { return column(spectra_, bins, 2 * index); };
  const auto imaginary = [&](int index) { return column(spectra_, bins, 2 * index + 1); };

  compute_.for_each(filters_, work + area, [&](int i, float* scratch) {
    const Eigen::Map<const Eigen::ArrayXf> filter(&taps[i * area], area);
    Bins blurred(scratch + work, area);
    blurred = filter * column(blur_, area);
    fft_.forward(filter.data(), real(i).data(), scratch);
    fft_.forward(blurred.data(), real(filters_ + i).data(), scratch);
    for (const int index : {i, filters_ + i}) {
      column(gains_, bins, index) = real(index).square() + imaginary(index).square();
    }
  });

  const ObjectiveTerms terms{.reconstruction = weigh_reconstruction(weights.reconstruction),
                             .diversity = weigh_diversity(weights.diversity)};

  // The derivative of |F|² with respect to a tap is 2 Re F exp(iω·t).
  compute_.for_each(filters_, work + bins + area, [&](int i, float* scratch) {
    Bins slope(scratch + work, bins);
    slope.matrix().noalias() = Columns(column(gains_, bins, filters_).data(), bins, filters_) *
                               column(diversity_mixture_, filters_, i).matrix();
    slope *= column(power_, bins);
    const auto to_taps = [&](int index, const Bins& by_gain, Bins& result) {
      real(index) *= by_gain;
      imaginary(index) *= by_gain;
      fft_.adjoint(real(index).data(), result.data(), scratch);
    };
    Bins total(&gradient[i * area], area);
    Bins through_blur(scratch + work + bins, area);
    to_taps(i, column(reconstruction_slope_, bins), total);
    to_taps(filters_ + i, slope, through_blur);
    total = 2 * (total + through_blur * column(blur_, area));
  });
  return terms;
}

}  // namespace lowdim
