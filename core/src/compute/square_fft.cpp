#include "compute/square_fft.h"

#include <algorithm>
#include <cstring>

namespace lowdim {
namespace {

// Complex numbers as two arrays, in which sample t of line l is at t·sample_pitch + l·line_pitch.
// A missing imaginary part is zero when read and dropped when written.
template <class Float>
struct ComplexLines {
  Float* real;
  Float* imaginary;
  int samples;
  int sample_pitch;
  int line_pitch;
};

void copy_lanes(const float* from, int from_pitch, int count, float* to, int to_pitch) {
  int lane = 0;
  if (from_pitch == 1 && to_pitch == 1) {  // in fours, which the compiler copies without a call
    for (; lane + 4 <= count; lane += 4) std::memcpy(to + lane, from + lane, 4 * sizeof(float));
  }
  for (; lane < count; ++lane) to[lane * to_pitch] = from[lane * from_pitch];
}

void transform_lines(const Fft& fft, int lanes, bool inverse, int lines,
                     const ComplexLines<const float>& from, const ComplexLines<float>& to,
                     float* scratch) {
  const int real = inverse ? lanes : 0;
  const int imaginary = lanes - real;
  float* padded = scratch + 2 * lanes * fft.size();
  std::fill_n(padded, 2 * lanes * fft.size(), 0.0F);
  for (int line = 0; line < lines; line += lanes) {
    const int count = std::min(lanes, lines - line);
    for (int t = 0; t < from.samples; ++t) {
      const int at = t * from.sample_pitch + line * from.line_pitch;
      float* sample = padded + 2 * lanes * t;
      copy_lanes(from.real + at, from.line_pitch, count, sample + real, 1);
      if (from.imaginary) {
        copy_lanes(from.imaginary + at, from.line_pitch, count, sample + imaginary, 1);
      }
    }
    fft({padded, padded + lanes, 2 * lanes}, scratch);
    for (int t = 0; t < to.samples; ++t) {
      const int at = t * to.sample_pitch + line * to.line_pitch;
      const float* sample = scratch + 2 * lanes * t;
      copy_lanes(sample + real, 1, count, to.real + at, to.line_pitch);
      if (to.imaginary) copy_lanes(sample + imaginary, 1, count, to.imaginary + at, to.line_pitch);
    }
  }
}

}  // namespace

SquareFft::SquareFft(const Compute& compute, int side, int grid)
    : side_(side), lanes_(compute.lanes()), fft_(compute, grid) {}

std::size_t SquareFft::scratch_floats() const { return 4 * lanes_ * grid() + 2 * side_ * half(); }

void SquareFft::forward(const float* square, float* spectrum, float* scratch) const {
  float* real = scratch + 4 * lanes_ * grid();  // [column][vertical frequency]
  float* imaginary = real + side_ * half();
  transform_lines(fft_, lanes_, false, side_, {square, nullptr, side_, side_, 1},
                  {real, imaginary, half(), 1, half()}, scratch);
  transform_lines(fft_, lanes_, false, half(), {real, imaginary, side_, half(), 1},
                  {spectrum, spectrum + bins(), grid(), half(), 1}, scratch);
}

void SquareFft::adjoint(const float* spectrum, float* square, float* scratch) const {
  float* real = scratch + 4 * lanes_ * grid();
  float* imaginary = real + side_ * half();
  transform_lines(fft_, lanes_, true, half(), {spectrum, spectrum + bins(), grid(), half(), 1},
                  {real, imaginary, side_, half(), 1}, scratch);
  transform_lines(fft_, lanes_, true, side_, {real, imaginary, half(), 1, half()},
                  {square, nullptr, side_, side_, 1}, scratch);
}

}  // namespace lowdim
