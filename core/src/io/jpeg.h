#pragma once

#include "io/reading.h"

namespace lowdim {

DecodedImage decode_jpeg(ByteView bytes, const Reading& reading);

// As cjpeg -optimize -baseline writes it: quality 1 to 100, and chroma at half size.
Bytes encode_jpeg(const Image& image, int quality);

}  // namespace lowdim
