#include "texture/texture_spectrum.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "compute/fft.h"
#include "image/fourier.h"

namespace lowdim {
namespace {

using Wave = TextureSpectrum::Wave;
constexpr double kTurn = 2 * std::numbers::pi;

// A peak has this many times the power around it. Chance alone gives up to about half that.
constexpr float kLeastProminence = 15;
constexpr float kLeastShare = 0.004F;  // of the variance
constexpr std::size_t kMostWaves = 24;

int wrapped(int index, int length) { return (index % length + length) % length; }
int signed_index(int index, int length) { return 2 * index > length ? index - length : index; }
float& bin(Image& power, int y, int x) {
  return power.at(wrapped(y, power.height), wrapped(x, power.width));
}

template <class Visit>
void for_square(int radius, const Visit& visit) {
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) visit(y, x);
  }
}

double hann(int at, int length) { return std::pow(std::sin(kTurn / 2 * (at + 0.5) / length), 2); }

// Of each axis apart, since a wave is their product.
std::vector<std::complex<float>> turns(int length, double cycles, double phase = 0) {
  std::vector<std::complex<float>> values(length);
  for (int at = 0; at < length; ++at) {
    values[at] = std::complex<float>(std::polar(1.0, kTurn * cycles * (at + 0.5) / length + phase));
  }
  return values;
}

// The phase is at the centre, where the window weighs most and an error of frequency least.
Wave measure_wave(const ComplexGrid& windowed, int pitch, Size size, Point frequency) {
  const Point cycles{frequency.x * size.width, frequency.y * size.height};
  const auto across = turns(size.width, -cycles.x, kTurn * cycles.x / 2);
  const auto down = turns(size.height, -cycles.y, kTurn * cycles.y / 2);
  std::complex<float> sum;
  for (int y = 0; y < size.height; ++y) {
    std::complex<float> row;
    for (int x = 0; x < size.width; ++x) row += windowed[y * pitch + x].real() * across[x];
    sum += row * down[y];
  }
  // The window's mean is 1/4, and a cosine has half its amplitude at each of two frequencies.
  return {frequency, 8 * std::abs(sum) / static_cast<float>(size.width * size.height),
          std::arg(sum)};
}

// Takes the peaks out of the power, and returns their frequencies.
std::vector<Point> take_peaks(Image& power) {
  const float least = kLeastShare * static_cast<float>(statistics(power).mean * power.pixels()) / 2;
  std::vector<Point> peaks;
  for (int y = 0; y <= power.height / 2; ++y) {
    for (int x = -(power.width - 1) / 2; x <= power.width / 2; ++x) {
      // Three periods make a lattice. Under the window, a peak's bin has a third of its power.
      const float top = bin(power, y, x);
      if (x * x + y * y < 8 || top <= least / 4) continue;
      float sum = 0;
      Point centre;
      bool highest = true;
      for_square(1, [&](int dy, int dx) {
        const float value = bin(power, y + dy, x + dx);
        highest &= value <= top;
        sum += value;
        centre = {centre.x + value * dx, centre.y + value * dy};
      });
      std::vector<float> around;
      for_square(4, [&](int dy, int dx) { around.push_back(bin(power, y + dy, x + dx)); });
      std::ranges::sort(around);
      const float ground = around[around.size() / 2];
      if (!highest || sum < least || sum < 9 * kLeastProminence * ground) continue;
      peaks.push_back({(x + centre.x / sum) / power.width, (y + centre.y / sum) / power.height});
      for_square(2, [&](int dy, int dx) {
        for (const int sign : {1, -1}) {
          float& value = bin(power, sign * (y + dy), sign * (x + dx));
          value = std::min(value, ground);
        }
      });
    }
  }
  return peaks;
}

double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
double length(Point a) { return std::hypot(a.x, a.y); }

// The lowest of the strong frequencies that is not along `other`, or else one across it.
Point fundamental(std::span<const Wave> waves, Point other) {
  Point lowest{-other.y, other.x};
  double shortest = INFINITY;
  for (const auto& [frequency, amplitude, phase] : waves) {
    const bool across =
        std::abs(cross(frequency, other)) >= 0.2 * length(frequency) * length(other);
    if (across && amplitude > 0.3F * waves[0].amplitude && length(frequency) < shortest) {
      lowest = frequency;
      shortest = length(frequency);
    }
  }
  return lowest;
}

// What halving from one scale to another leaves of a frequency, under the taps (1, 3, 3, 1) / 8.
double passed(Point frequency, int from, int to) {
  double gain = 1;
  for (int scale = from; scale < to; ++scale) {
    const double half_turn = std::ldexp(kTurn / 2, scale);
    gain *= std::pow(std::cos(half_turn * frequency.x) * std::cos(half_turn * frequency.y), 3);
  }
  return gain;
}

bool holds(const NewBand& band, Point frequency) {
  const double highest =
      std::max(std::abs(frequency.x), std::abs(frequency.y)) * (1U << band.scale);
  return highest > band.lowest && highest <= band.highest;
}

}  // namespace

TextureSpectrum measure_spectrum(std::span<const float> pixels, Size size, int scale) {
  const Size grid{Fft::next_fast_size(size.width), Fft::next_fast_size(size.height)};
  TextureSpectrum spectrum{.waves = {}, .power = Image(grid.width, grid.height), .scale = scale};
  ComplexGrid windowed(spectrum.power.pixels());
  std::vector<double> across(size.width);
  for (int x = 0; x < size.width; ++x) across[x] = hann(x, size.width);
  for (int y = 0; y < size.height; ++y) {
    const double down = hann(y, size.height);
    for (int x = 0; x < size.width; ++x) {
      windowed[y * grid.width + x] =
          static_cast<float>(down * across[x] * pixels[y * size.width + x]);
    }
  }
  // The window's mean square is (3/8)².
  const float weight = 64 / (9 * static_cast<float>(pixels.size()));
  std::ranges::transform(fourier_transform(windowed, grid, false), spectrum.power.values.begin(),
                         [&](std::complex<float> value) { return weight * std::norm(value); });
  spectrum.power.values[0] = 0;
  for (const Point frequency : take_peaks(spectrum.power)) {
    Wave& wave = spectrum.waves.emplace_back(measure_wave(windowed, grid.width, size, frequency));
    wave.frequency = {std::ldexp(frequency.x, -scale), std::ldexp(frequency.y, -scale)};
    wave.amplitude /= static_cast<float>(std::max(passed(wave.frequency, 0, scale), 0.5));
  }
  std::ranges::stable_sort(spectrum.waves, std::greater(), &Wave::amplitude);
  spectrum.waves.resize(std::min(spectrum.waves.size(), kMostWaves));
  return spectrum;
}

// Two fundamentals are rounded to whole periods, and their harmonics follow them: rounded one by
// one, they would drift out of step across the sample.
std::vector<Wave> fit_waves(const TextureSpectrum& spectrum, Size sample, Random& random) {
  std::vector<Wave> waves = spectrum.waves;
  if (waves.empty()) return waves;
  const auto rounded = [&](Point frequency) {
    return Point{std::round(frequency.x * sample.width) / sample.width,
                 std::round(frequency.y * sample.height) / sample.height};
  };
  const Point first = fundamental(waves, {});
  const Point second = fundamental(waves, first);
  const Point centre{random.uniform() * sample.width, random.uniform() * sample.height};
  for (auto& [frequency, amplitude, phase] : waves) {
    const double m = cross(frequency, second) / cross(first, second);
    const double n = cross(first, frequency) / cross(first, second);
    if (std::hypot(m - std::round(m), n - std::round(n)) < 0.15) {
      frequency = {std::round(m) * rounded(first).x + std::round(n) * rounded(second).x,
                   std::round(m) * rounded(first).y + std::round(n) * rounded(second).y};
    }
    frequency = rounded(frequency);
    const double cycles = frequency.x * centre.x + frequency.y * centre.y;
    phase -= static_cast<float>(kTurn * std::remainder(cycles, 1));
  }
  return waves;
}

void add_waves(std::span<const Wave> waves, const NewBand& band, std::span<float> pixels) {
  for (const auto& [frequency, amplitude, phase] : waves) {
    if (!holds(band, frequency)) continue;
    const auto across = turns(band.size.width, frequency.x * band.sample.width, phase);
    const auto height = static_cast<float>(amplitude * passed(frequency, 0, band.scale));
    auto pixel = pixels.begin();
    for (const auto down : turns(band.size.height, frequency.y * band.sample.height)) {
      for (const auto turn : across) {
        *pixel++ += height * (down.real() * turn.real() - down.imag() * turn.imag());
      }
    }
  }
}

// It is made at a size whose transform is fast, and shrunk to the scale's, which keeps it periodic.
void add_spectral_noise(const TextureSpectrum& spectrum, const NewBand& band, Random& random,
                        std::span<float> pixels) {
  const Size size = band.size;
  const Size grid{Fft::next_fast_size(size.width), Fft::next_fast_size(size.height)};
  const Image& power = spectrum.power;
  const double octaves = std::ldexp(1.0, band.scale - spectrum.scale);
  ComplexGrid noise(static_cast<std::size_t>(grid.width) * grid.height);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      const Point frequency{std::ldexp(signed_index(x, grid.width), -band.scale) / size.width,
                            std::ldexp(signed_index(y, grid.height), -band.scale) / size.height};
      if (!holds(band, frequency)) continue;
      const auto nearest = [&](double along, int bins) {
        return wrapped(static_cast<int>(std::lround(std::ldexp(along, spectrum.scale) * bins)),
                       bins);
      };
      const float density =
          power.at(nearest(frequency.y, power.height), nearest(frequency.x, power.width));
      // The real part keeps half of the power.
      const double amplitude = std::sqrt(2 * density / (1.0 * size.width * size.height)) / octaves *
                               std::abs(passed(frequency, spectrum.scale, band.scale));
      noise[y * grid.width + x] =
          std::complex<float>(std::polar(amplitude, kTurn * random.uniform()));
    }
  }
  noise = fourier_transform(noise, grid, true);
  for (int y = 0; y < size.height; ++y) {
    const auto* row = &noise[std::int64_t{y} * grid.height / size.height * grid.width];
    for (int x = 0; x < size.width; ++x) {
      pixels[y * size.width + x] += row[std::int64_t{x} * grid.width / size.width].real();
    }
  }
}

}  // namespace lowdim
