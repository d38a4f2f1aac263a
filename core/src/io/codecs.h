#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/image_builder.h"
#include "lowdim/file.h"

namespace lowdim {

// The content decides the format. `name` only tells van Hateren files, which have no header.
// The reading is applied as the rows arrive, so a large file costs only what is kept of it.
Image decode_image(ByteView bytes, std::string_view name = "", const Reading& reading = {});

// Whether the bytes look like an image of any kind, even one that we cannot read.
bool looks_like_image(ByteView bytes, std::string_view name);

// As the header says it is.
StoredImage read_header(ByteView bytes, std::string_view name);

// The depth at which `format` keeps an image of `depth`.
Depth stored_depth(ImageFormat format, Depth depth);

// At the image's depth, to which export.h rounds it first. The comment and the colour profile are
// kept where there is a place for them.
Bytes encode_image(const Image& image, ImageFormat format, std::string_view comment = "");

// In lower case, with its dot, or empty.
std::string extension_of(std::string_view name);

}  // namespace lowdim
