// BMP has no library of its own. stb_image's reader lacks run lengths, which ImageMagick writes by
// default, reads zeros past the end of a file, and misplaces pixels that follow a gap.
#include "io/bmp.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include "image/image_builder.h"
#include "io/metadata.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

constexpr std::uint64_t kFileHeader = 14;
enum Compression { kPlain, kRuns8, kRuns4, kMasks, kMasksWithAlpha = 6 };

struct Header {
  explicit Header(ByteView bytes) : file(bytes) {}

  std::uint32_t number(std::uint64_t offset, int size) const {
    return number_at(file, offset, size, false);
  }

  ByteView file;
  std::uint64_t pixels_start = number(10, 4);
  std::uint64_t end = kFileHeader + number(14, 4);
  bool os2 = end == kFileHeader + 12;
  std::int64_t width = number(18, os2 ? 2 : 4);
  std::int64_t signed_height = static_cast<std::int32_t>(os2 ? number(20, 2) : number(22, 4));
  std::int64_t height = std::abs(signed_height);
  int bits = static_cast<int>(number(os2 ? 24 : 28, 2));
  std::uint32_t compression = end < 34 ? 0 : number(30, 4);
  bool runs = compression == kRuns8 || compression == kRuns4;
  std::uint64_t pitch = (width * bits + 31) / 32 * 4;
};

void check(const Header& header) {
  check_image_size(header.width, header.height);
  const int bits = header.bits;
  const std::uint32_t kind = header.compression;
  const bool known =
      kind == kPlain   ? bits == 24 || (bits <= 32 && std::has_single_bit(0U + bits))
      : kind == kRuns8 ? bits == 8
      : kind == kRuns4 ? bits == 4
                       : (kind == kMasks || kind == kMasksWithAlpha) && (bits == 16 || bits == 32);
  if (!known) throw Error("unreadable kind of BMP: {} bits with compression {}", bits, kind);
  if (header.pixels_start < header.end ||
      header.pixels_start + (header.runs ? 0 : header.pitch * header.height) > header.file.size()) {
    throw Error("truncated BMP: its {} bytes end before its {}x{} pixels do", header.file.size(),
                header.width, header.height);
  }
}

// Each colour as 0xRRGGBB.
std::vector<std::uint32_t> read_palette(const Header& header) {
  std::vector<std::uint32_t> palette;
  const int entry = header.os2 ? 3 : 4;
  for (std::uint64_t at = header.end;
       header.bits <= 8 && palette.size() < 1U << header.bits && at + entry <= header.pixels_start;
       at += entry) {
    palette.push_back(header.number(at, 3));
  }
  return palette;
}

// The bits of a pixel, or of a palette's colour, that hold red, green, blue and alpha.
std::array<std::uint32_t, 4> read_masks(const Header& header) {
  if (header.compression >= kMasks) {
    const bool alpha = header.compression == kMasksWithAlpha || header.end >= 70;
    return {header.number(54, 4), header.number(58, 4), header.number(62, 4),
            alpha ? header.number(66, 4) : 0};
  }
  if (header.bits == 16) return {0x7c00, 0x3e0, 0x1f, 0};
  return {0xff0000, 0xff00, 0xff, 0};
}

ByteView profile_of(const Header& header) {
  constexpr std::uint32_t kEmbedded = 0x4d424544;  // "MBED"
  if (header.end < 138 || header.number(70, 4) != kEmbedded) return {};
  const std::uint64_t start = kFileHeader + header.number(126, 4);
  const std::uint64_t size = header.number(130, 4);
  return start + size <= header.file.size() ? header.file.subspan(start, size) : ByteView();
}

// Gives each row's pixels as numbers: indices into the palette, or bits under the masks.
class Raster {
 public:
  explicit Raster(const Header& header)
      : header_(header), rest_(header.file.subspan(header.pixels_start)), row_(header.width) {}

  std::span<std::uint32_t> next_row() {
    header_.runs ? read_runs() : read_plain();
    return row_;
  }

 private:
  std::uint32_t packed(ByteView bytes, std::size_t index) const {
    const std::uint64_t bit = std::uint64_t{index} * header_.bits;
    if (header_.bits >= 8) return number_at(bytes, bit / 8, header_.bits / 8, false);
    return bytes[bit / 8] >> (8 - header_.bits - bit % 8) & ((1U << header_.bits) - 1);
  }

  ByteView take(std::size_t count) {
    if (count > rest_.size()) throw Error("truncated BMP: the file ends before the image does");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  void read_plain() {
    const ByteView bytes = take(header_.pitch);
    for (std::size_t x = 0; x < row_.size(); ++x) row_[x] = packed(bytes, x);
  }

  // Pixels that the runs jump over have the palette's first colour.
  void read_runs() {
    std::ranges::fill(row_, 0);
    while (rows_to_skip_ == 0) {
      const ByteView code = take(2);
      if (code[0] > 0) {
        for (int i = 0; i < code[0]; ++i) put(packed(code.last(1), i % (8 / header_.bits)));
      } else if (code[1] < 2) {  // the end of the row, or of the image
        column_ = 0;
        rows_to_skip_ = code[1] == 0 ? 1 : header_.height;
      } else if (code[1] == 2) {
        const ByteView jump = take(2);
        column_ += jump[0];
        rows_to_skip_ = jump[1];
      } else {
        const ByteView literal = take((code[1] * header_.bits + 15) / 16 * std::size_t{2});
        for (int i = 0; i < code[1]; ++i) put(packed(literal, i));
      }
    }
    --rows_to_skip_;
  }

  void put(std::uint32_t index) {
    if (column_ < row_.size()) row_[column_++] = index;  // some programs pad their rows
  }

  const Header& header_;
  ByteView rest_;
  std::vector<std::uint32_t> row_;
  std::size_t column_ = 0;
  std::int64_t rows_to_skip_ = 0;
};

}  // namespace

Image decode_bmp(ByteView bytes, const Reading& reading) {
  const Header header(bytes);
  check(header);
  const std::vector palette = read_palette(header);
  const std::array masks = read_masks(header);
  if (std::ranges::count(std::span(masks).first(3), 0U) > 0) {
    throw Error("damaged BMP: one of its colours has no bits");
  }
  const bool grey = header.bits <= 8 && std::ranges::all_of(palette, [](std::uint32_t colour) {
                      return colour == colour % 256 * 0x10101;
                    });
  using enum StoredImage::Alpha;
  ImageBuilder builder({.width = header.width,
                        .height = header.height,
                        .colours = grey ? 1 : 3,
                        .depth = std::popcount(masks[1]) > 8 ? Depth::k16 : Depth::k8,
                        .alpha = masks[3] != 0 ? kStraight : kNone,
                        .orientation = header.signed_height > 0 ? 4 : 1,  // from the bottom up
                        .metadata = {Bytes(std::from_range, profile_of(header))}},
                       reading);
  Raster raster(header);
  for (std::int64_t row = 0; row < header.height; ++row) {
    const std::span pixels = raster.next_row();
    for (std::uint32_t& pixel : header.bits <= 8 ? pixels : pixels.first(0)) {
      if (pixel >= palette.size()) throw Error("damaged BMP: its palette has no colour {}", pixel);
      pixel = palette[pixel];
    }
    for (int plane = 0; plane < builder.planes(); ++plane) {
      std::ranges::transform(pixels, builder.row(plane).begin(), [mask = masks[plane]](auto pixel) {
        return static_cast<float>(pixel & mask) / static_cast<float>(mask);
      });
    }
    builder.add_row();
  }
  return builder.finish();
}

}  // namespace lowdim
