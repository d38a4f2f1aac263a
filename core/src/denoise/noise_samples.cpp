#include "denoise/noise_samples.h"

#include <algorithm>

#include "compute/block_dct.h"
#include "compute/border.h"

namespace lowdim {
namespace {

constexpr int kBlock = BlockDct::kSide;
constexpr int kSide = 2 * kBlock;
using Block = BlockDct::Block;
using Square = Eigen::Matrix<float, kSide, kSide, Eigen::RowMajor>;

// Weights that sum to one, on the frequencies (u, v) that pass the test.
Block band(bool (*holds)(int, int)) {
  Block weights;
  for (int i = 0; i < kBlock * kBlock; ++i) weights(i) = holds(i / kBlock, i % kBlock) ? 1 : 0;
  return weights / weights.sum();
}

float weighted_product(const Block& weights, const Block& a, const Block& b) {
  return (weights.array() * a.array() * b.array()).sum();
}

class Sampler {
 public:
  // Squares are in units of the image's span, with zero at its least value.
  NoiseSample measure(std::span<const Square> squares) const {
    NoiseSample sample;
    std::array<Block, 4> luma;
    float explained = 0;
    float chroma = 0;
    for (std::size_t channel = 0; channel < squares.size(); ++channel) {
      const Square& square = squares[channel];
      NoiseSample::Bands& bands = sample.channels[channel];
      Block squared = Block::Zero();
      float with_luma = 0;
      for (int i = 0; i < 4; ++i) {
        const Block block =
            dct_.forward(square.block<kBlock, kBlock>(i / 2 * kBlock, i % 2 * kBlock));
        const Block power = block.cwiseAbs2();
        squared += power / 4;
        if (channel == 0) {
          luma[i] = block;
          sample.kurtosis += weighted_product(low_, power, power) / 4;
          sample.painted |= power.reshaped().tail(power.size() - 1).sum() < 1e-9F;
        }
        with_luma += weighted_product(low_, block, luma[i]) / 4;
      }
      const auto mean = [&](const Block& weights) { return weights.cwiseProduct(squared).sum(); };
      const Block half = dct_.forward(halved(square));
      bands = {weighted_product(low_, half, half), mean(low_), mean(middle_), mean(fine_),
               mean(finest_)};
      if (channel > 0) {
        explained += with_luma * with_luma;
        chroma += bands.low;
      }
    }
    const float low = sample.channels[0].low;
    sample.brightness = squares[0].mean();
    sample.kurtosis /= low * low + 1e-30F;
    sample.correlation = explained / (low * chroma + 1e-30F);
    sample.painted |= is_mostly_one_colour(squares[0]);
    return sample;
  }

 private:
  // Sums of 2 × 2 pixels over two, under which white noise keeps its variance.
  static Block halved(const Square& square) {
    Block half = Block::Zero();
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) half(y / 2, x / 2) += square(y, x) / 2;
    }
    return half;
  }

  // As lettering and drawings are. Black does not count, since sparse photon counts are mostly
  // zero.
  static bool is_mostly_one_colour(const Square& square) {
    int repeats = 0;
    for (int y = 1; y < kSide; ++y) {
      for (int x = 1; x < kSide; ++x) {
        const float value = square(y, x);
        repeats += value != 0 && value == square(y - 1, x) && value == square(y, x - 1) ? 1 : 0;
      }
    }
    return repeats > kSide * kSide / 2;
  }

  BlockDct dct_;

  // The two lowest frequencies are left out, because any shading fills them.
  Block low_ = band([](int u, int v) { return u + v > 1 && u * u + v * v < 18; });
  Block middle_ = band([](int u, int v) { return u * u + v * v >= 18 && u + v < 9; });
  Block fine_ = band([](int u, int v) { return u + v >= 9; });
  Block finest_ = band([](int u, int v) { return u + v >= 11; });
};

}  // namespace

std::vector<NoiseSample> sample_noise(Compute& compute, const Image& image,
                                      const ImageStatistics& range, const ColourBasis& basis,
                                      int count) {
  const AxisSources rows = mirrored_axis(image.height, 0, std::max(image.height, kSide));
  const AxisSources columns = mirrored_axis(image.width, 0, std::max(image.width, kSide));
  // An odd stride meets a JPEG file's blocks in every way.
  const int stride = static_cast<int>(std::sqrt(static_cast<double>(image.pixels()) / count)) | 1;
  const int down = (static_cast<int>(rows.size()) - kSide) / stride + 1;
  const int across = (static_cast<int>(columns.size()) - kSide) / stride + 1;
  const float span = range.greatest - range.least;
  const Sampler sampler;
  std::vector<NoiseSample> samples(static_cast<std::size_t>(down) * across);
  compute.for_each(down, 0, [&](int row, float* /*scratch*/) {
    for (int column = 0; column < across; ++column) {
      std::array<Square, 3> squares{Square::Zero(), Square::Zero(), Square::Zero()};
      for (int colour = 0; colour < image.channels; ++colour) {
        Square pixels;
        for (int y = 0; y < kSide; ++y) {
          for (int x = 0; x < kSide; ++x) {
            pixels(y, x) = image.at(rows[row * stride + y], columns[column * stride + x], colour);
          }
        }
        pixels = (pixels.array() - range.least) / span;
        for (int k = 0; k < image.channels; ++k) squares[k] += basis[k][colour] * pixels;
      }
      samples[row * across + column] = sampler.measure(std::span(squares).first(image.channels));
    }
  });
  return samples;
}

}  // namespace lowdim
