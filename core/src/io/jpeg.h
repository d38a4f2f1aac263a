#pragma once

#include "image/reading.h"

namespace lowdim {

Image decode_jpeg(ByteView bytes, const Reading& reading);

// As cjpeg -optimize -baseline writes it: quality 1 to 100, and chroma at half size.
Bytes encode_jpeg(const Image& image, int quality);

}  // namespace lowdim
