#include "image/samples.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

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
void pack(const PlaneList& planes, std::size_t width, int row, bool big_endian, Bytes& samples) {
  using Limits = std::numeric_limits<Number>;
  samples.resize(sizeof(Number) * width * planes.size());
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    const float* from = &planes[plane][row * width];
    for (std::size_t column = 0; column < width; ++column) {
      double value = from[column];
      if constexpr (std::is_integral_v<Number>) {
        // A 64-bit maximum rounds up as a double, and would then not convert back.
        constexpr double kTop = static_cast<double>(Limits::max());
        value = std::clamp<double>(std::rint(value * kTop), Limits::min(),
                                   sizeof(Number) < 8 ? kTop : kTop * (1 - 0x1p-53));
      }
      const auto number = static_cast<Number>(value);
      std::ranges::copy(bytes_at<Number>(bytes_of(std::span(&number, 1)).data(), big_endian),
                        &samples[(column * planes.size() + plane) * sizeof(Number)]);
    }
  }
}

// In the order of Depth.
using enum SampleType::Kind;
constexpr SampleType kTypes[] = {{kUnsigned, 8}, {kUnsigned, 16}, {kFloat, 32},
                                 {kSigned, 8},   {kSigned, 16},   {kSigned, 32},
                                 {kSigned, 64},  {kUnsigned, 32}, {kUnsigned, 64}};
constexpr std::array kPackers = {pack<std::uint8_t>, pack<std::uint16_t>, pack<float>,
                                 pack<std::int8_t>,  pack<std::int16_t>,  pack<std::int32_t>,
                                 pack<std::int64_t>, pack<std::uint32_t>, pack<std::uint64_t>};

}  // namespace

bool SampleType::readable() const {
  return unpacker(*this) != nullptr || (kind == kUnsigned && bits > 0 && bits < 16);
}

double SampleType::maximum() const {
  return kind == kFloat ? 1 : std::ldexp(1.0, kind == kSigned ? bits - 1 : bits) - 1;
}

SampleType SampleType::of(Depth depth) { return kTypes[std::to_underlying(depth)]; }

Depth SampleType::depth() const {
  if (kind == kFloat) return Depth::kFloat;
  const SampleType whole_bytes{kind, static_cast<int>(std::bit_ceil<unsigned>(std::max(bits, 8)))};
  return static_cast<Depth>(std::ranges::find(kTypes, whole_bytes) - kTypes);
}

void unpack_samples(const std::uint8_t* samples, SampleType type, std::size_t first,
                    std::size_t step, double divisor, std::span<float> to) {
  if (const Unpacker whole_bytes = unpacker(type)) {
    whole_bytes(samples, type.big_endian, first, step, divisor, to);
  } else {
    unpack_bits(samples, type.bits, first, step, divisor, to);
  }
}

void pack_row(const PlaneList& planes, int width, int row, Depth depth, bool big_endian,
              Bytes& samples) {
  kPackers[std::to_underlying(depth)](planes, width, row, big_endian, samples);
}

void pack_row(const Image& image, int row, Depth depth, bool big_endian, Bytes& samples) {
  pack_row(colour_planes(image), image.width, row, depth, big_endian, samples);
}

PlaneList colour_planes(const Image& image) {
  PlaneList planes;
  for (int channel = 0; channel < image.channels; ++channel) planes.push_back(image.plane(channel));
  return planes;
}

}  // namespace lowdim
