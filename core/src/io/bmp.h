#pragma once

#include "io/reading.h"

namespace lowdim {

DecodedImage decode_bmp(ByteView bytes, const Reading& reading);

}  // namespace lowdim
