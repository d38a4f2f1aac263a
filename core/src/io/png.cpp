#include "io/png.h"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "image/image_builder.h"
#include "io/exif.h"
#include "io/metadata.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

constexpr std::uint64_t kBestDeflateRatio = 1032;

// libpng asks only that this does not return.
[[noreturn]] void throw_error(png_structp /*png*/, png_const_charp message) {
  throw Error("damaged PNG: {}", message);
}

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct Reader {
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct Writer {
  png_structp png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
  ~Writer() { png_destroy_write_struct(&png, &info); }
};

void read_bytes(png_structp png, png_bytep to, std::size_t count) {
  ByteView& rest = *static_cast<ByteView*>(png_get_io_ptr(png));
  if (count > rest.size()) throw Error("truncated PNG: the file ends before the image does");
  std::copy_n(rest.begin(), count, to);
  rest = rest.subspan(count);
}

void write_bytes(png_structp png, png_bytep from, std::size_t count) {
  Bytes& file = *static_cast<Bytes*>(png_get_io_ptr(png));
  file.insert(file.end(), from, from + count);
}

// The data of the first chunk of a type, or nothing. libpng would tell of one that follows the
// pixels only after them, and some programs put the orientation there.
std::optional<ByteView> find_chunk(ByteView file, std::string_view type, std::uint64_t first = 8) {
  constexpr std::uint64_t kFrame = 12;  // length, type and checksum
  for (std::uint64_t at = first; at + kFrame <= file.size();) {
    const std::uint64_t length = number_at(file, at, 4, true);
    if (at + kFrame + length > file.size()) break;
    if (as_text(file).substr(at + 4, 4) == type) return file.subspan(at + 8, length);
    at += kFrame + length;
  }
  return std::nullopt;
}

bool is_grey(png_structp png, png_infop info) {
  if (png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE) {
    return (png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) == 0;
  }
  png_colorp palette = nullptr;
  int size = 0;
  png_get_PLTE(png, info, &palette, &size);
  return std::all_of(palette, palette + size, [](const png_color& colour) {
    return colour.red == colour.green && colour.red == colour.blue;
  });
}

Bytes profile_of(png_structp png, png_infop info) {
  png_charp name = nullptr;
  png_bytep profile = nullptr;
  png_uint_32 size = 0;
  png_get_iCCP(png, info, &name, nullptr, &profile, &size);
  return {profile, profile + size};
}

// The chunks that say which colours the samples stand for, and their lengths.
constexpr std::pair<std::string_view, std::size_t> kColourTags[] = {
    {"cICP", 4}, {"sRGB", 1}, {"gAMA", 4}, {"cHRM", 32}};

// As the file has them, each with its length, type and checksum.
Bytes colour_tags_of(ByteView file) {
  Bytes tags;
  for (const auto& [type, length] : kColourTags) {
    const std::optional data = find_chunk(file, type);
    if (data && data->size() == length) tags.append_range(ByteView(data->data() - 8, length + 12));
  }
  return tags;
}

std::optional<Metadata::Resolution> resolution_of(png_structp png, png_infop info) {
  png_uint_32 across = 0;
  png_uint_32 down = 0;
  int unit = 0;
  png_get_pHYs(png, info, &across, &down, &unit);
  if (across == 0 || down == 0) return std::nullopt;
  if (unit == PNG_RESOLUTION_METER) return {{across / 100.0, down / 100.0, 3}};
  return {{1.0 * across, 1.0 * down, 1}};
}

// One of no known unit gives only the pixels' shape.
void set_resolution(png_structp png, png_infop info, const Metadata& metadata) {
  const std::optional in_metre = pixels_in_metre(metadata);
  const auto& given = metadata.resolution;
  if (!in_metre && (!given || given->across == given->down)) return;
  const auto [across, down] = in_metre.value_or(Point{1e5 * given->across / given->down, 1e5});
  if (!(across >= 1 && down >= 1 && across < PNG_UINT_31_MAX && down < PNG_UINT_31_MAX)) return;
  png_set_pHYs(png, info, std::lround(across), std::lround(down),
               in_metre ? PNG_RESOLUTION_METER : PNG_RESOLUTION_UNKNOWN);
}

void write_chunk(png_structp png, std::string_view type, ByteView data) {
  if (!data.empty()) png_write_chunk(png, bytes_of(type).data(), data.data(), data.size());
}

}  // namespace

Image decode_png(ByteView bytes, const Reading& reading) {
  const Reader reader;
  const auto [png, info] = std::pair(reader.png, reader.info);
  ByteView rest = bytes;
  png_set_read_fn(png, &rest, read_bytes);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  // We have no use for text, which could unpack to any size.
  constexpr std::string_view kPackedText("iTXt\0zTXt\0", 10);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, bytes_of(kPackedText).data(), 2);
  png_read_info(png, info);
  StoredImage stored{.width = png_get_image_width(png, info),
                     .height = png_get_image_height(png, info),
                     .colours = is_grey(png, info) ? 1 : 3,
                     .metadata = {.profile = profile_of(png, info),
                                  .colour_tags = colour_tags_of(bytes),
                                  .resolution = resolution_of(png, info)}};
  stored.add_exif(find_chunk(bytes, "eXIf").value_or(ByteView()));
  check_image_size(stored.width, stored.height);
  if (!find_chunk(bytes, "IEND") ||
      std::uint64_t{png_get_rowbytes(png, info)} * stored.height / kBestDeflateRatio >
          bytes.size()) {
    throw Error("truncated PNG: its {} bytes end before its {}x{} pixels do", bytes.size(),
                stored.width, stored.height);
  }

  png_set_expand(png);  // palettes, depths under 8 and transparent colours
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const int samples = png_get_channels(png, info);
  const SampleType type{.bits = png_get_bit_depth(png, info), .big_endian = true};
  stored.depth = type.depth();
  if (samples % 2 == 0) stored.alpha = StoredImage::Alpha::kStraight;
  ImageBuilder builder(stored, reading);
  if (find_chunk(bytes, "acTL")) builder.notice("only the first frame of the animation was read");

  // Each pass of an interlaced file adds to all the rows, so those have to be kept.
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  const std::size_t pitch = passes > 1 ? row_bytes : 0;
  Bytes rows(row_bytes + pitch * (stored.height - 1));
  for (int pass = 1; pass <= passes; ++pass) {
    for (std::int64_t row = 0; row < stored.height; ++row) {
      png_read_row(png, &rows[row * pitch], nullptr);
      if (pass == passes) builder.add_row(&rows[row * pitch], type, samples);
    }
  }
  png_read_end(png, nullptr);
  return builder.finish();
}

Bytes encode_png(const Image& image, std::string_view comment) {
  Bytes file;
  const Writer writer;
  const auto [png, info] = std::pair(writer.png, writer.info);
  const bool wide = image.depth != Depth::k8;
  png_set_write_fn(png, &file, write_bytes, [](png_structp /*png*/) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, image.width, image.height, wide ? 16 : 8,
               (image.channels == 1 ? 0 : PNG_COLOR_MASK_COLOR) |
                   (image.alpha.empty() ? 0 : PNG_COLOR_MASK_ALPHA),
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // In a photograph zlib's search finds little, and would take most of the time.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
  png_set_compression_strategy(png, Z_RLE);
  if (!comment.empty()) {
    std::string key = "lowdim";
    std::string value(comment);
    png_text text{};
    text.compression = PNG_TEXT_COMPRESSION_NONE;
    text.key = key.data();
    text.text = value.data();
    png_set_text(png, info, &text, 1);
  }
  if (profile_suits(image.metadata.profile, image.channels)) {
    png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, image.metadata.profile.data(),
                 static_cast<png_uint_32>(image.metadata.profile.size()));
  }
  set_resolution(png, info, image.metadata);
  png_write_info(png, info);
  for (const auto& [type, length] : kColourTags) {
    const ByteView data = find_chunk(image.metadata.colour_tags, type, 0).value_or(ByteView());
    if (data.size() == length) write_chunk(png, type, data);
  }
  write_chunk(png, "eXIf", Exif(image.metadata.exif).block());

  PlaneList planes = colour_planes(image);
  if (!image.alpha.empty()) planes.emplace_back(image.alpha);
  Bytes samples;
  for (int row = 0; row < image.height; ++row) {
    pack_row(planes, image.width, row, wide ? Depth::k16 : Depth::k8, true, samples);
    png_write_row(png, samples.data());
  }
  png_write_end(png, nullptr);
  return file;
}

}  // namespace lowdim
