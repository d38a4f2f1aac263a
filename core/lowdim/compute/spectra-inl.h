// The three moves of a correlation: into the frequency domain, along the rows, and back.
#if defined(LOWDIM_SPECTRA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_SPECTRA_INL_H
#undef LOWDIM_SPECTRA_INL_H
#else
#define LOWDIM_SPECTRA_INL_H
#endif

#include <algorithm>

#include "lowdim/compute/fft.h"
#include "lowdim/compute/lanes-inl.h"
#include "lowdim/compute/planes.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Planes whose columns are transformed: [frequency][plane][real, imaginary][column].
struct Spectra {
  float* values;
  std::ptrdiff_t part_pitch;
  std::ptrdiff_t frequency_pitch;

  Spectra(float* memory, int planes, int strips)
      : values(memory),
        part_pitch(strips * kLanes),
        frequency_pitch(static_cast<std::ptrdiff_t>(odd_pitch(2 * part_pitch * planes))) {}

  float* row(int frequency, int plane) const {
    return values + frequency * frequency_pitch + 2 * part_pitch * plane;
  }
};

// The rows [first, first + count) of a plane.
struct Rows {
  int plane;
  int first;
  int count;
};

inline std::ptrdiff_t column_floats(const Fft& fft) { return 2 * kLanes * fft.size(); }

// Copies rows of a strip into every other vector of `part`, with zeros where there are none.
HWY_INLINE void gather_part(const Planes& planes, const Rows& rows, int strip, const Fft& fft,
                            float* part) {
  const int size = fft.size();
  const int* positions = fft.positions();
  const bool inside = strip >= 0 && strip < planes.strips();
  const int begin = std::max(0, -rows.first);
  const int end = inside ? std::min(rows.count, planes.rows() - rows.first) : 0;
  int t = 0;
  for (; t < begin; ++t) store(zero(), part + 2 * kLanes * positions[t]);
  if (t < end) {
    const float* from = planes.strip(rows.plane, strip, rows.first + begin);
    for (; t < end; ++t, from += kLanes) store(load(from), part + 2 * kLanes * positions[t]);
  }
  for (; t < size; ++t) store(zero(), part + 2 * kLanes * positions[t]);
}

// Transforms a run of strips of `real` + i·`imaginary` into one plane of `spectra`.
// `work` holds a column.
inline void transform_strips(const Fft& fft, const Planes& planes, const Rows& real,
                             const Rows& imaginary, int first_strip, const Spectra& spectra,
                             int plane, float* work) {
  const int size = fft.size();
  const std::ptrdiff_t part_pitch = spectra.part_pitch;
  const std::ptrdiff_t frequency_pitch = spectra.frequency_pitch;
  for (int strip = 0; strip * kLanes < part_pitch; ++strip) {
    gather_part(planes, real, first_strip + strip, fft, work);
    gather_part(planes, imaginary, first_strip + strip, fft, work + kLanes);
    fft(work);
    float* to = spectra.row(0, plane) + strip * kLanes;
    for (int k = 0; k < size; ++k, to += frequency_pitch) {
      store(load(work + 2 * kLanes * k), to);
      store(load(work + 2 * kLanes * k + kLanes), to + part_pitch);
    }
  }
}

// out_o(c) = Σ_i Σ_b conj(kernel_oi(b)) · signal_i(c + b), at each frequency.
struct RowCorrelation {
  Spectra signals;
  Spectra kernels;
  int inputs;
  int outputs;
  int taps;
  int first_column;  // of the signals, under the first tap of the first output column
  int strips;        // of the output
  float* columns;    // [output][strip] columns, with their parts swapped for the inverse transform
  std::ptrdiff_t column_pitch;

  float* column(int output, int strip) const {
    return columns + (output * strips + strip) * column_pitch;
  }
};

template <int kOutputs, int kStrips>
HWY_INLINE void correlate_block(const RowCorrelation& job, int frequency, int position,
                                int first_output, int first_strip) {
  Vec real[kOutputs][kStrips];
  Vec imaginary[kOutputs][kStrips];
  LOWDIM_UNROLLED for (int o = 0; o < kOutputs; ++o) {
    LOWDIM_UNROLLED for (int s = 0; s < kStrips; ++s) real[o][s] = imaginary[o][s] = zero();
  }
  const std::ptrdiff_t signal_part = job.signals.part_pitch;
  const std::ptrdiff_t kernel_part = job.kernels.part_pitch;
  const std::ptrdiff_t kernel_pitch = 2 * kernel_part * job.inputs;
  for (int input = 0; input < job.inputs; ++input) {
    const float* signal =
        job.signals.row(frequency, input) + job.first_column + first_strip * kLanes;
    const float* kernel = job.kernels.row(frequency, first_output * job.inputs + input);
    for (const float* end = kernel + job.taps; kernel != end; ++kernel, ++signal) {
      Vec x_real[kStrips];
      Vec x_imaginary[kStrips];
      LOWDIM_UNROLLED for (int s = 0; s < kStrips; ++s) {
        x_real[s] = load_once(signal + s * kLanes);
        x_imaginary[s] = load_once(signal + signal_part + s * kLanes);
      }
      LOWDIM_UNROLLED for (int o = 0; o < kOutputs; ++o) {
        const Vec h_real = splat(kernel[o * kernel_pitch]);
        const Vec h_imaginary = splat(kernel[o * kernel_pitch + kernel_part]);
        LOWDIM_UNROLLED for (int s = 0; s < kStrips; ++s) {
          real[o][s] = hn::MulAdd(h_real, x_real[s], real[o][s]);
          imaginary[o][s] = hn::MulAdd(h_real, x_imaginary[s], imaginary[o][s]);
          real[o][s] = hn::MulAdd(h_imaginary, x_imaginary[s], real[o][s]);
          imaginary[o][s] = hn::NegMulAdd(h_imaginary, x_real[s], imaginary[o][s]);
        }
      }
    }
  }
  LOWDIM_UNROLLED for (int o = 0; o < kOutputs; ++o) {
    LOWDIM_UNROLLED for (int s = 0; s < kStrips; ++s) {
      float* to = job.column(first_output + o, first_strip + s) + 2 * kLanes * position;
      store(imaginary[o][s], to);
      store(real[o][s], to + kLanes);
    }
  }
}

inline void correlate_rows(const RowCorrelation job, const Fft& fft) {
  for (int frequency = 0; frequency < fft.size(); ++frequency) {
    const int position = fft.positions()[frequency];
    for_blocks<kHas32Registers ? 4 : 2>(0, job.outputs, [&]<int kOutputs>(int o) LOWDIM_LAMBDA {
      constexpr int kMost = (kHas32Registers ? 3 : 2) * (kOutputs == 1 ? 2 : 1);
      for_blocks<kMost>(0, job.strips, [&]<int kStrips>(int s) LOWDIM_LAMBDA {
        correlate_block<kOutputs, kStrips>(job, frequency, position, o, s);
      });
    });
  }
}

// Transforms one output of a correlation back, into the first rows of `real` and `imaginary`.
inline void restore_strips(const Fft& fft, const RowCorrelation& job, int output, Planes& planes,
                           const Rows& real, const Rows& imaginary, int first_strip) {
  const Vec scale = splat(1.0F / static_cast<float>(fft.size()));
  for (int strip = 0; strip < job.strips; ++strip) {
    float* column = job.column(output, strip);
    fft(column);
    const auto scatter_part = [&](const Rows rows, const float* part) LOWDIM_LAMBDA {
      float* to = planes.strip(rows.plane, first_strip + strip, rows.first);
      for (int t = 0; t < rows.count; ++t) {
        store(scale * load(part + 2 * kLanes * t), to + kLanes * t);
      }
    };
    scatter_part(real, column + kLanes);
    scatter_part(imaginary, column);
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
