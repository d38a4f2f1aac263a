#pragma once

#include "image/reading.h"

namespace lowdim {

Image decode_png(ByteView bytes, const Reading& reading);

// At 8 bits if that is the image's depth, else at 16.
Bytes encode_png(const Image& image, std::string_view comment);

}  // namespace lowdim
