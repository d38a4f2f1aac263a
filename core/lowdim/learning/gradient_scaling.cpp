#include "lowdim/learning/gradient_scaling.h"

#include <algorithm>
#include <cmath>

#include "lowdim/learning/spectral_terms.h"

namespace lowdim {

GradientScaling::GradientScaling(Compute& compute, int kernel, std::span<const float> power)
    : compute_(compute),
      area_(static_cast<std::size_t>(kernel) * kernel),
      fft_(compute, kernel, Fft::next_fastest_size(2 * kernel)),
      gains_(fft_.bins()) {
  // No filter of K² taps draws more power than K² from images of unit variance.
  const auto most = static_cast<double>(area_);
  const int fine = SpectralTerms::grid(kernel);
  const auto nearest = [&](int frequency) {
    return (frequency * fine + fft_.grid() / 2) / fft_.grid();
  };
  for (int bin = 0; bin < fft_.bins(); ++bin) {
    const double at_bin =
        power[nearest(bin / fft_.half()) * (fine / 2 + 1) + nearest(bin % fft_.half())];
    gains_[bin] = static_cast<float>(std::pow(std::clamp(at_bin / most, 1e-8, 1.0), -0.25) *
                                     fft_.multiplicity(bin) / (fft_.grid() * fft_.grid()));
  }
}

void GradientScaling::apply(std::span<float> taps) {
  const std::size_t bins = gains_.size();
  const std::size_t work = fft_.scratch_floats();
  compute_.for_each(static_cast<int>(taps.size() / area_), work + 2 * bins,
                    [&](int i, float* scratch) {
                      float* spectrum = scratch + work;
                      fft_.forward(&taps[i * area_], spectrum, scratch);
                      for (std::size_t bin = 0; bin < bins; ++bin) {
                        spectrum[bin] *= gains_[bin];
                        spectrum[bins + bin] *= gains_[bin];
                      }
                      fft_.adjoint(spectrum, &taps[i * area_], scratch);
                    });
}

}  // namespace lowdim
