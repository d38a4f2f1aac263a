#pragma once

#include "lowdim/image/codecs.h"

namespace lowdim {

DecodedImage decode_png(ByteView bytes);

// At 8 bits if that is the image's depth, else at 16. The values lie between 0 and 1.
Bytes encode_png(const Image& image, std::string_view comment);

}  // namespace lowdim
