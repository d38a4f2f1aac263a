#include "lowdim/image/png.h"

#include <png.h>

#include <algorithm>
#include <cmath>

#include "lowdim/error.h"

namespace lowdim {
namespace {

constexpr std::size_t kBestDeflateRatio = 1032;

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

// Spreads interleaved samples over the image's planes, and says whether any was transparent.
bool flatten_on_white(const Bytes& samples, int stored_channels, Image& image) {
  const bool wide = image.depth == Depth::k16;
  const auto top = static_cast<float>(top_level(image.depth));
  const auto sample = [&](std::size_t i) {
    return static_cast<float>(wide ? 256 * samples[2 * i] + samples[2 * i + 1] : samples[i]) / top;
  };
  bool transparent = false;
  for (std::size_t pixel = 0; pixel < image.pixels(); ++pixel) {
    const std::size_t first = pixel * stored_channels;
    const float alpha = stored_channels > image.channels ? sample(first + image.channels) : 1;
    transparent |= alpha < 1;
    for (int channel = 0; channel < image.channels; ++channel) {
      image.plane(channel)[pixel] = alpha * sample(first + channel) + (1 - alpha);
    }
  }
  return transparent;
}

}  // namespace

DecodedImage decode_png(ByteView bytes) {
  const Reader reader;
  const auto [png, info] = std::pair(reader.png, reader.info);
  ByteView rest = bytes;
  png_set_read_fn(png, &rest, read_bytes);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_read_info(png, info);
  const std::size_t width = png_get_image_width(png, info);
  const std::size_t height = png_get_image_height(png, info);
  check_image_size(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));
  if (png_get_rowbytes(png, info) * height / kBestDeflateRatio > bytes.size()) {
    throw Error("truncated PNG: {} bytes cannot hold {}x{} pixels", bytes.size(), width, height);
  }

  png_set_expand(png);  // palettes, depths under 8 and transparent colours
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  Bytes samples(row_bytes * height);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t row = 0; row < height; ++row) {
      png_read_row(png, &samples[row * row_bytes], nullptr);
    }
  }
  png_read_end(png, nullptr);

  const int stored_channels = png_get_channels(png, info);
  DecodedImage decoded{
      Image(static_cast<int>(width), static_cast<int>(height), stored_channels < 3 ? 1 : 3,
            png_get_bit_depth(png, info) == 16 ? Depth::k16 : Depth::k8),
      {}};
  if (flatten_on_white(samples, stored_channels, decoded.image)) {
    decoded.notices.emplace_back("transparency was flattened on white");
  }
  return decoded;
}

Bytes encode_png(const Image& image, std::string_view comment) {
  Bytes file;
  const Writer writer;
  const auto [png, info] = std::pair(writer.png, writer.info);
  const bool wide = image.depth != Depth::k8;
  png_set_write_fn(png, &file, write_bytes, [](png_structp /*png*/) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, image.width, image.height, wide ? 16 : 8,
               image.channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!comment.empty()) {
    std::string key = "lowdim";
    std::string value(comment);
    png_text text{};
    text.compression = PNG_ITXT_COMPRESSION_NONE;
    text.key = key.data();
    text.text = value.data();
    png_set_text(png, info, &text, 1);
  }
  png_write_info(png, info);

  const auto top = static_cast<float>(top_level(image.depth));
  Bytes samples;
  for (int row = 0; row < image.height; ++row) {
    samples.clear();
    for (int column = 0; column < image.width; ++column) {
      for (int channel = 0; channel < image.channels; ++channel) {
        const long level = std::lrint(image.at(row, column, channel) * top);
        if (wide) samples.push_back(static_cast<std::uint8_t>(level / 256));
        samples.push_back(static_cast<std::uint8_t>(level % 256));
      }
    }
    png_write_row(png, samples.data());
  }
  png_write_end(png, nullptr);
  return file;
}

}  // namespace lowdim
