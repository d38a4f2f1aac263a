#include "io/samples.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace lowdim {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Number>
std::array<std::uint8_t, sizeof(Number)> bytes_at(const std::uint8_t* from, bool reversed) {
  std::array<std::uint8_t, sizeof(Number)> bytes{};
  std::memcpy(bytes.data(), from, bytes.size());
  if (reversed) std::ranges::reverse(bytes);
  return bytes;
}

// IEEE 754 binary16: a sign, five bits of exponent and ten of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = bits / 1024 % 32;
    const int fraction = bits % 1024;
    const float sign = bits >= 0x8000 ? -1 : 1;
    if (exponent == 31) return fraction == 0 ? sign * std::numeric_limits<float>::infinity() : NAN;
    return sign * std::ldexp(static_cast<float>(fraction + (exponent > 0 ? 1024 : 0)),
                             std::max(exponent, 1) - 25);
  }
};

template <class Number>
void unpack(const std::uint8_t* samples, bool big_endian, std::size_t first, std::size_t step,
            double divisor, std::span<float> to) {
  using Real = std::conditional_t<sizeof(Number) <= 2, float, double>;
  for (std::size_t i = 0; i < to.size(); ++i) {
    const auto number = std::bit_cast<Number>(
        bytes_at<Number>(samples + (first + i * step) * sizeof(Number), big_endian));
    to[i] = static_cast<float>(static_cast<Real>(number) / static_cast<Real>(divisor));
  }
}

void unpack_bits(const std::uint8_t* samples, int bits, std::size_t first, std::size_t step,
                 double divisor, std::span<float> to) {
  for (std::size_t i = 0; i < to.size(); ++i) {
    const std::uint64_t start = std::uint64_t{first + i * step} * bits;
    unsigned level = 0;
    for (std::uint64_t bit = start; bit < start + bits; ++bit) {
      level = 2 * level + (samples[bit / 8] >> (7 - bit % 8) & 1U);
    }
    to[i] = static_cast<float>(level) / static_cast<float>(divisor);
  }
}

using Unpacker = decltype(&unpack<float>);

Unpacker unpacker(SampleType type) {
  constexpr Unpacker kByKindAndSize[3][4] = {
      {unpack<std::uint8_t>, unpack<std::uint16_t>, unpack<std::uint32_t>, unpack<std::uint64_t>},
      {unpack<std::int8_t>, unpack<std::int16_t>, unpack<std::int32_t>, unpack<std::int64_t>},
      {nullptr, unpack<Half>, unpack<float>, unpack<double>}};
  const auto bits = static_cast<unsigned>(type.bits);
  if (bits < 8 || bits > 64 || !std::has_single_bit(bits)) return nullptr;
  return kByKindAndSize[type.kind][std::countr_zero(bits / 8)];
}

template <class Number>
void pack(const Image& image, int row, bool big_endian, Bytes& samples) {
  samples.resize(sizeof(Number) * image.width * image.channels);
  for (int channel = 0; channel < image.channels; ++channel) {
    const float* from = &image.plane(channel)[static_cast<std::size_t>(row) * image.width];
    for (std::size_t column = 0; column < static_cast<std::size_t>(image.width); ++column) {
      float value = from[column];
      if constexpr (std::is_integral_v<Number>) {
        value = std::rint(std::clamp(value, 0.0F, 1.0F) * std::numeric_limits<Number>::max());
      }
      const auto number = static_cast<Number>(value);
      std::ranges::copy(bytes_at<Number>(bytes_of(std::span(&number, 1)).data(), big_endian),
                        &samples[(column * image.channels + channel) * sizeof(Number)]);
    }
  }
}

}  // namespace

bool SampleType::readable() const {
  return unpacker(*this) != nullptr || (kind == kUnsigned && bits > 0 && bits < 16);
}

double SampleType::maximum() const {
  return kind == kFloat ? 1 : std::ldexp(1.0, kind == kSigned ? bits - 1 : bits) - 1;
}

Depth SampleType::depth() const {
  if (kind != kUnsigned || bits > 16) return Depth::kFloat;
  return bits > 8 ? Depth::k16 : Depth::k8;
}

void unpack_samples(const std::uint8_t* samples, SampleType type, std::size_t first,
                    std::size_t step, double divisor, std::span<float> to) {
  if (const Unpacker whole_bytes = unpacker(type)) {
    whole_bytes(samples, type.big_endian, first, step, divisor, to);
  } else {
    unpack_bits(samples, type.bits, first, step, divisor, to);
  }
}

void pack_row(const Image& image, int row, Depth depth, bool big_endian, Bytes& samples) {
  constexpr std::array kByDepth = {pack<std::uint8_t>, pack<std::uint16_t>, pack<float>};
  kByDepth[static_cast<int>(depth)](image, row, big_endian, samples);
}

}  // namespace lowdim
