#include "lowdim/image/codecs.h"

#include <algorithm>
#include <cctype>

#include "lowdim/error.h"
#include "lowdim/image/npy.h"
#include "lowdim/image/png.h"
#include "lowdim/image/pnm.h"

namespace lowdim {
namespace {

using namespace std::string_view_literals;

// 1536 × 1024 big-endian 16-bit samples, of which two columns a side are filler.
DecodedImage decode_van_hateren(ByteView bytes) {
  constexpr std::size_t kWidth = 1536;
  constexpr std::size_t kHeight = 1024;
  constexpr int kFiller = 2;
  if (bytes.size() != 2 * kWidth * kHeight) {
    throw Error("a van Hateren file has {} bytes, and this has {}", 2 * kWidth * kHeight,
                bytes.size());
  }
  Image image(kWidth - kFiller - kFiller, kHeight, 1, Depth::k16);
  image.linear = true;
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      const std::uint8_t* sample = &bytes[2 * (row * kWidth + column + kFiller)];
      image.at(row, column) = static_cast<float>(256 * sample[0] + sample[1]) / 65535;
    }
  }
  return {std::move(image), {}};
}

struct Format {
  std::string_view name;
  std::string_view signature;
  DecodedImage (*decode)(ByteView);  // none for formats that are only recognized
};

constexpr Format kVanHateren{"van Hateren", "", decode_van_hateren};
constexpr Format kFormats[] = {{"PNG", "\x89PNG", decode_png},
                               {"NumPy", kNpySignature, decode_npy_image},
                               {"PNM", "P1", decode_pnm},
                               {"PNM", "P2", decode_pnm},
                               {"PNM", "P3", decode_pnm},
                               {"PNM", "P4", decode_pnm},
                               {"PNM", "P5", decode_pnm},
                               {"PNM", "P6", decode_pnm},
                               {"JPEG", "\xff\xd8\xff", nullptr},
                               {"TIFF", "II*\0"sv, nullptr},
                               {"TIFF", "MM\0*"sv, nullptr},
                               {"WebP", "RIFF", nullptr},
                               {"BMP", "BM", nullptr}};

const Format* find_format(ByteView bytes, std::string_view name) {
  // The first samples of a van Hateren file are arbitrary, so its name comes first.
  const std::string extension = extension_of(name);
  if (extension == ".iml" || extension == ".imc") return &kVanHateren;
  for (const Format& format : kFormats) {
    if (as_text(bytes).starts_with(format.signature)) return &format;
  }
  return nullptr;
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

DecodedImage decode_image(ByteView bytes, std::string_view name) {
  constexpr std::string_view kReadable = "PNG, PNM, .npy, .iml and .imc";
  if (bytes.empty()) throw Error("the file is empty");
  const Format* format = find_format(bytes, name);
  if (!format) throw Error("not an image; lowdim reads {}", kReadable);
  if (!format->decode) throw Error("a {} file; lowdim reads {}", format->name, kReadable);
  return format->decode(bytes);
}

ImageFormat output_format(std::string_view name) {
  const std::string extension = extension_of(name);
  if (extension == ".png") return ImageFormat::kPng;
  if (extension == ".npy") return ImageFormat::kNpy;
  throw UsageError("output '{}' must end in .png or .npy", name);
}

Depth stored_depth(ImageFormat format, Depth depth) {
  if (format == ImageFormat::kNpy) return Depth::kFloat;
  return depth == Depth::kFloat ? Depth::k16 : depth;
}

Bytes encode_image(const Image& image, ImageFormat format, std::string_view comment) {
  return format == ImageFormat::kPng ? encode_png(image, comment) : encode_npy_image(image);
}

}  // namespace lowdim
