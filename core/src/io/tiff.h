#pragma once

#include "image/reading.h"

namespace lowdim {

Image decode_tiff(ByteView bytes, const Reading& reading);

// Uncompressed, which every program reads, and at the image's depth.
Bytes encode_tiff(const Image& image, std::string_view comment);

}  // namespace lowdim
