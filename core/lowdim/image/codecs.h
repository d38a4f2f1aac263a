#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lowdim/bytes.h"
#include "lowdim/image/image.h"

namespace lowdim {

struct DecodedImage {
  Image image;
  std::vector<std::string> notices;  // what the user should know of how it was read
};

// The content decides the format. `name` only tells van Hateren files, which have no header.
DecodedImage decode_image(ByteView bytes, std::string_view name = "");

// Whether the bytes look like an image of any kind, even one that we cannot read.
bool looks_like_image(ByteView bytes, std::string_view name);

enum class ImageFormat { kPng, kNpy };

// By the name's extension.
ImageFormat output_format(std::string_view name);

// The depth at which `format` keeps an image of `depth`.
Depth stored_depth(ImageFormat format, Depth depth);

// For PNG, the image is first quantized by the caller. `comment` is kept where there is a place.
Bytes encode_image(const Image& image, ImageFormat format, std::string_view comment = "");

// In lower case, with its dot, or empty.
std::string extension_of(std::string_view name);

}  // namespace lowdim
