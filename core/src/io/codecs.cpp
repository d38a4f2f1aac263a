#include "io/codecs.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "image/image_builder.h"
#include "io/bmp.h"
#include "io/jpeg.h"
#include "io/npy.h"
#include "io/png.h"
#include "io/pnm.h"
#include "io/tiff.h"
#include "io/webp.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

using namespace std::string_view_literals;

// 1536 × 1024 big-endian 16-bit samples, of which two columns a side are filler.
constexpr std::size_t kVanHaterenWidth = 1536;
constexpr std::size_t kVanHaterenHeight = 1024;
constexpr std::size_t kVanHaterenBytes = 2 * kVanHaterenWidth * kVanHaterenHeight;

Image decode_van_hateren(ByteView bytes, const Reading& reading) {
  constexpr std::size_t kFiller = 2;
  if (bytes.size() != kVanHaterenBytes) {
    throw Error("a van Hateren file has {} bytes, and this has {}", kVanHaterenBytes, bytes.size());
  }
  ImageBuilder builder({kVanHaterenWidth - 2 * kFiller, kVanHaterenHeight, 1, Depth::k16}, reading);
  for (std::size_t row = 0; row < kVanHaterenHeight; ++row) {
    builder.add_row(&bytes[2 * (row * kVanHaterenWidth + kFiller)],
                    {.bits = 16, .big_endian = true}, 1);
  }
  Image decoded = builder.finish();
  decoded.linear = true;
  return decoded;
}

struct Format {
  std::string_view name;
  std::string_view signature;                 // '?' stands for any byte
  Image (*decode)(ByteView, const Reading&);  // none for formats that are only recognized

  bool matches(ByteView bytes) const {
    return std::ranges::equal(
        signature, as_text(bytes).substr(0, signature.size()),
        [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
  }
};

constexpr Format kVanHateren{"van Hateren", "", decode_van_hateren};
constexpr Format kFormats[] = {
    {"PNG", "\x89PNG", decode_png},
    {"JPEG", "\xff\xd8\xff", decode_jpeg},
    {"Canon raw", "II*\0????CR"sv, nullptr},
    {"TIFF", "II*\0"sv, decode_tiff},
    {"TIFF", "MM\0*"sv, decode_tiff},
    {"BigTIFF", "II+\0"sv, decode_tiff},
    {"BigTIFF", "MM\0+"sv, decode_tiff},
    {"WebP", "RIFF????WEBP", decode_webp},
    {"BMP", "BM?????????????\0\0\0"sv, decode_bmp},
    {"NumPy", kNpySignature, decode_npy_image},
    {"PNM", "P1", decode_pnm},
    {"PNM", "P2", decode_pnm},
    {"PNM", "P3", decode_pnm},
    {"PNM", "\xef\xbb\xbfP1", decode_pnm},  // as Windows editors save text
    {"PNM", "\xef\xbb\xbfP2", decode_pnm},
    {"PNM", "\xef\xbb\xbfP3", decode_pnm},
    {"PNM", "P4", decode_pnm},
    {"PNM", "P5", decode_pnm},
    {"PNM", "P6", decode_pnm},
    {"AVIF", "????ftypavi", nullptr},
    {"HEIC", "????ftyphei", nullptr},
    {"HEIC", "????ftypmif1", nullptr},
    {"JPEG XL", "\xff\x0a", nullptr},
    {"JPEG XL", "????JXL ", nullptr},
    {"GIF", "GIF8", nullptr},
    {"OpenEXR", "v/1\x01", nullptr},
    {"MATLAB", "MATLAB ", nullptr},
    {"PDF", "%PDF", nullptr}};

const Format* find_format(ByteView bytes, std::string_view name) {
  // The first samples of a van Hateren file are arbitrary, and may spell a signature.
  const std::string extension = extension_of(name);
  const bool van_hateren = extension == ".iml" || extension == ".imc";
  if (van_hateren && bytes.size() == kVanHaterenBytes) return &kVanHateren;
  for (const Format& format : kFormats) {
    if (format.matches(bytes)) return &format;
  }
  return van_hateren ? &kVanHateren : nullptr;
}

}  // namespace

std::string extension_of(std::string_view name) {
  const std::size_t dot = name.find_last_of("./\\");
  if (dot == std::string_view::npos || name[dot] != '.') return "";
  std::string extension(name.substr(dot));
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

bool looks_like_image(ByteView bytes, std::string_view name) {
  return find_format(bytes, name) != nullptr;
}

Image decode_image(ByteView bytes, std::string_view name, const Reading& reading) {
  constexpr std::string_view kReadable = "PNG, JPEG, TIFF, WebP, BMP, PNM, .npy, .iml and .imc";
  if (bytes.empty()) throw Error("the file is empty");
  const Format* format = find_format(bytes, name);
  if (!format) throw Error("not an image; lowdim reads {}", kReadable);
  if (!format->decode) throw Error("its format is {}; lowdim reads {}", format->name, kReadable);
  return format->decode(bytes, reading);
}

StoredImage read_header(ByteView bytes, std::string_view name) {
  try {
    decode_image(bytes, name, {.header_only = true});
  } catch (const StoredImage& stored) {
    return stored;
  }
  std::unreachable();
}

ImageFormat format_of(std::string_view name) {
  const std::string extension = extension_of(name);
  if (extension == ".png") return ImageFormat::kPng;
  if (extension == ".tif" || extension == ".tiff") return ImageFormat::kTiff;
  if (extension == ".npy") return ImageFormat::kNpy;
  throw UsageError("", "output '{}' must end in .png, .tif or .npy", name);
}

Depth stored_depth(ImageFormat format, Depth depth) {
  if (format == ImageFormat::kNpy) return Depth::kFloat;
  return format == ImageFormat::kPng && depth != Depth::k8 ? Depth::k16 : depth;
}

Bytes encode_image(const Image& image, ImageFormat format, std::string_view comment) {
  if (format == ImageFormat::kNpy) return encode_npy_image(image);
  return format == ImageFormat::kPng ? encode_png(image, comment) : encode_tiff(image, comment);
}

}  // namespace lowdim
