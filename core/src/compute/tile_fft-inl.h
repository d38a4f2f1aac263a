// The two-dimensional transform of a tile, and products of its spectra.
#if defined(LOWDIM_TILE_FFT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_TILE_FFT_INL_H
#undef LOWDIM_TILE_FFT_INL_H
#else
#define LOWDIM_TILE_FFT_INL_H
#endif

#include <algorithm>

#include "compute/fft.h"
#include "compute/lanes-inl.h"
#include "compute/planes.h"
#include "compute/tiling.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

inline constexpr std::ptrdiff_t kSample = 2 * kLanes;  // real parts, then imaginary parts

// The real and the imaginary part of a tile, each zero outside its piece.
struct PiecePair {
  Tiling::Piece real;
  Tiling::Piece imaginary;
};

// Goes down the columns with a column in each lane, transposes, and goes along the rows with a
// vertical frequency in each lane. A spectrum is handed over a line at a time, while that is in the
// first-level cache: kLanes vertical frequencies by all the horizontal ones.
class TileFft {
 public:
  // Takes the floats that Correlator::work_floats() counts.
  TileFft(const Fft& down, const Fft& across, float* work)
      : down_(down),
        across_(across),
        first_(work),
        second_(first_ + kSample * std::max(down.size(), across.size()) + kMaxLanes),
        halfway_(second_ + (second_ - first_)) {}

  int lines() const { return down_.size() / kLanes; }
  std::ptrdiff_t line_floats() const { return kSample * across_.size(); }

  // For a line on its way to inverse().
  float* spare_line() const { return second_; }

  // Calls use(index, line) on each line of the spectrum. It reads that line of `factors`, if any.
  template <class Use>
  HWY_INLINE void forward(const Planes& planes, const PiecePair& pair, const float* factors,
                          const Use& use) const {
    transform_columns(planes, pair);
    for (int index = 0; index < lines(); ++index) {
      const float* line = halfway_ + index * (line_floats() + kMaxLanes);
      across_({line, line + kLanes, kSample, halves(factors, index)}, first_);
      use(index, first_);
    }
  }

  // Of the spectrum whose lines make(index) returns, from `factors` if any, times the tile's area.
  // Only the pieces are stored.
  template <class Make>
  HWY_INLINE void inverse(const float* factors, const Make& make, const PiecePair& pair,
                          Planes& planes) const {
    const int strips = std::max(pair.real.strips, pair.imaginary.strips);
    const std::ptrdiff_t pitch = kSample * down_.size() + kMaxLanes;
    for (int index = 0; index < lines(); ++index) {
      const float* line = make(index);
      across_({line + kLanes, line, kSample, halves(factors, index + 1)}, first_);
      transpose_squares(first_, strips, halfway_ + index * kLanes * kSample, pitch);
    }
    for (int strip = 0; strip < strips; ++strip) {
      const float* from = halfway_ + strip * pitch;
      down_({from,
             from + kLanes,
             kSample,
             {top(planes, pair.real, strip), top(planes, pair.imaginary, strip)}},
            first_);
      store_strip(first_ + kLanes, pair.real, strip, planes);
      store_strip(first_, pair.imaginary, strip, planes);
    }
  }

 private:
  using Runs = std::array<const float*, 2>;

  HWY_INLINE Runs halves(const float* spectrum, int line) const {
    if (!spectrum || line == lines()) return {};
    return {spectrum + line * line_floats(), spectrum + line * line_floats() + line_floats() / 2};
  }

  static HWY_INLINE const float* top(const Planes& planes, const Tiling::Piece& piece, int strip) {
    if (strip >= piece.strips) return nullptr;
    return planes.strip(piece.plane, piece.first_strip + strip, piece.first_row);
  }

  static HWY_NOINLINE void transpose_squares(const float* from, int count, float* to,
                                             std::ptrdiff_t pitch) {
    for (; count > 0; --count, from += kLanes * kSample, to += pitch) {
      transpose(from, kSample, to, kSample);
      transpose(from + kLanes, kSample, to + kLanes, kSample);
    }
  }

  static HWY_INLINE void store_strip(const float* from, const Tiling::Piece& piece, int strip,
                                     Planes& planes) {
    if (strip >= piece.strips) return;
    float* to = planes.strip(piece.plane, piece.first_strip + strip, piece.first_row);
    const int rows = piece.rows;
    HWY_UNROLL(4) for (int t = 0; t < rows; ++t) store(load(from + t * kSample), to + t * kLanes);
  }

  // A whole column of the tile: the strip itself, or a copy in `padded`.
  HWY_INLINE const float* column(const Planes& planes, const Tiling::Piece& piece, int strip,
                                 float* padded) const {
    const int size = down_.size();
    const float* from = top(planes, piece, strip);
    const int rows = from ? piece.rows : 0;
    if (rows == size) return from;
    HWY_UNROLL(4)
    for (int t = 0; t < rows; ++t) store(load(from + t * kLanes), padded + t * kLanes);
    for (int t = rows; t < size; ++t) store(zero(), padded + t * kLanes);
    return padded;
  }

  HWY_NOINLINE void transform_columns(const Planes& planes, const PiecePair& pair) const {
    const int strips = std::max(pair.real.strips, pair.imaginary.strips);
    const std::ptrdiff_t pitch = line_floats() + kMaxLanes;
    for (int strip = 0; strip < strips; ++strip) {
      down_({column(planes, pair.real, strip, second_),
             column(planes, pair.imaginary, strip, second_ + kLanes * down_.size()),
             kLanes,
             {top(planes, pair.real, strip + 1), top(planes, pair.imaginary, strip + 1)}},
            first_);
      transpose_squares(first_, lines(), halfway_ + strip * kLanes * kSample, pitch);
    }
    for (int index = 0; index < lines(); ++index) {
      float* line = halfway_ + index * pitch;
      std::fill(line + strips * kLanes * kSample, line + line_floats(), 0.0F);
    }
  }

  const Fft& down_;
  const Fft& across_;
  float* first_;  // two lines of work
  float* second_;
  float* halfway_;  // a tile that is transformed along one axis
};

// result = a · b, or conj(a) · b, plus what was there if `add`.
template <bool kConjugate>
HWY_NOINLINE void multiply_lines(const float* a, const float* b, std::ptrdiff_t floats, bool add,
                                 float* result) {
  for (std::ptrdiff_t at = 0; at < floats; at += kSample) {
    const Vec a_real = load(a + at);
    const Vec a_imaginary = kConjugate ? hn::Neg(load(a + at + kLanes)) : load(a + at + kLanes);
    const Vec b_real = load(b + at);
    const Vec b_imaginary = load(b + at + kLanes);
    Vec real = hn::NegMulAdd(a_imaginary, b_imaginary, a_real * b_real);
    Vec imaginary = hn::MulAdd(a_imaginary, b_real, a_real * b_imaginary);
    if (add) {
      real += load(result + at);
      imaginary += load(result + at + kLanes);
    }
    store(real, result + at);
    store(imaginary, result + at + kLanes);
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
