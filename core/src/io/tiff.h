#pragma once

#include "io/reading.h"

namespace lowdim {

// The first page.
DecodedImage decode_tiff(ByteView bytes, const Reading& reading);

// Uncompressed, which every program reads, and at the image's depth.
Bytes encode_tiff(const Image& image, std::string_view comment);

}  // namespace lowdim
